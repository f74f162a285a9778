//! Drives a YAML stack: it is rendered as a root module in its work folder, with providers from the store.

use yiac_config::{Pin, Resolved};
use yiac_engine::State;
use yiac_error::Error;
use yiac_stack::{Code, Root};

use super::{Driver, Loaded};
use crate::inputs::{Inputs, read_existing_stacks, read_yaml_stacks};
use crate::redaction::learn_code;
use crate::stage::WorkArea;
use crate::state::{self, Stored};
use crate::{Failure, Opened, Session, Target};

pub(super) struct Yaml;

impl<'t> Driver<'t> for Yaml {
    /// Only the backend is rendered so far, since the rest of the root depends on what the state holds.
    async fn open(
        &self,
        session: &Session<'_>,
        target: &Target<'t>,
        area: &mut WorkArea,
    ) -> Result<Stored, Failure> {
        state::connect(
            session,
            area,
            &target.resolved()?.backend,
            &State::default(),
        )
        .await
    }

    async fn prepare(
        &self,
        session: &Session<'_>,
        stack: &mut Opened<'t>,
    ) -> Result<Loaded<'t>, Failure> {
        let target = stack.target().clone();
        let Target { consumer, at, .. } = target;
        let in_state = stack.state().providers();
        let schemas = session.toolchain().schemas(consumer, &[at]).await?;
        let mut root = consumer.root_of(at, session.host, &in_state, &schemas)?;
        check_leftovers(&root, &in_state, target.resolved()?)?;

        let area = stack.area_mut();
        session
            .credentials()
            .give_secrets(&Code::from(&root), area)?;
        learn_code(consumer, &Code::from(&root), &mut area.secrets);
        area.secrets
            .add_ordinary_exports(consumer.graph.ordinary_exports(at, &schemas));
        area.give_provider_env(&root, session.host);
        session.credentials().sign_in_root(&mut root, area).await?;

        let mut inputs = Inputs::default();
        let outputs = read_existing_stacks(session, stack, &Code::from(&root), &mut inputs).await?;
        for output in outputs {
            let variable = root.read_output(&output.stack, &output.name, &output.secrecy);
            stack.area_mut().set_variable(&variable, output.json);
        }
        read_yaml_stacks(session, stack, &mut root, &mut inputs).await?;

        let announce = |pin: &Pin| {
            session.say(
                target.id(),
                &format!("verifying {} {}", pin.source, pin.version),
            )
        };
        let loaded = stack.area().load(&root, &announce).await;
        let code = Code::from(root);
        loaded.map_err(|error| stack.explain_in(session, &error, &code))?;
        Ok(Loaded { code, inputs })
    }

    /// A YAML stack has no named outputs. Others read its entries through their own roots: see `read_yaml_stacks`.
    async fn read_for(
        &self,
        _: &Session<'_>,
        _: &mut Opened<'_>,
        _: &Code<'_>,
    ) -> Result<State, Failure> {
        Ok(State::default())
    }
}

/// Refuses to touch resources whose entries are gone, unless the settings still say how.
fn check_leftovers(
    root: &Root,
    in_state: &[(String, Option<String>)],
    resolved: &Resolved,
) -> Result<(), Error> {
    let (what, help) = match (
        root.lacks(in_state),
        root.provider_accounts()
            .find(|it| it.production && !resolved.production),
    ) {
        (Some((_, Some(alias))), _) => (format!("the account `{alias}`"), "Keep it declared"),
        (Some((source, _)), _) => (
            format!("the provider `{source}`"),
            "Keep it under `providers`, with its `source` and `version`,",
        ),
        (None, Some(account)) => (
            format!("the production account `{}`", account.name),
            "Give the stack `production: true`",
        ),
        (None, None) => return Ok(()),
    };
    Err(Error::usage(
        format!("state still has resources of {what}"),
        format!("{help} until those resources are gone."),
    ))
}
