//! What `drift --accept` needs of a scan: each drifted value that is no secret, and what the gates say of it.

use std::collections::HashSet;

use secrecy::{ExposeSecret, SecretString};
use yiac_plan::{Finding, Mismatch, Plan, StackReport};
use yiac_stack::Schemas;

use crate::{Prepared, Session};

/// Any stack's secret may have been pasted into this stack's resources.
pub(crate) fn learn_all_secrets(session: &Session, stack: &mut Prepared) {
    for secret in session.all_secrets.get_or_init(|| all_secrets(session)) {
        stack.secrets_mut().add(secret.expose_secret());
        stack.secrets_mut().add_parts(secret.expose_secret());
    }
}

fn all_secrets(&Session { consumer, host, .. }: &Session) -> Vec<SecretString> {
    let names_in = |at| {
        let code = consumer.code_of(at, host, &Schemas::default());
        code.map(|it| it.secrets()).unwrap_or_default().into_keys()
    };
    let names: HashSet<_> = (0..consumer.graph.stacks.len())
        .flat_map(names_in)
        .collect();
    names.iter().filter_map(|name| host.secret(name)).collect()
}

/// Gates judge only changes, and no plan shows a value once it is accepted. So they judge the drift here.
pub(crate) async fn judged_mismatches(
    session: &Session<'_>,
    stack: &Prepared<'_>,
    plan: Plan,
) -> Vec<Mismatch> {
    let mut mismatches = plan.mismatches();
    let outside = mismatches.iter().filter(|it| it.is_outside);
    let addresses = Vec::from_iter(outside.map(|it| it.address.clone()));
    let drifted: HashSet<&str> = addresses.iter().map(|it| &**it).collect();
    if drifted.is_empty() {
        return mismatches;
    }
    let (target, reversed) = (stack.target(), plan.reversed(&drifted));
    let mut verdict = StackReport::new(target.id());
    let gates = session.gates();
    gates
        .judge_stack(target, stack.code(), reversed, None, &mut verdict)
        .await;
    // Such as a gate that could not run.
    let stops_all = |it: &Finding| it.blocking && !drifted.contains(&*it.address);
    for mismatch in &mut mismatches {
        let findings = verdict.findings.iter();
        let own = findings.filter(|it| it.address == mismatch.address || stops_all(it));
        mismatch.findings = own.cloned().collect();
    }
    mismatches
}
