//! Runs the gates side by side, and gives each finding the strictest level that it is held to.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use futures::future::join_all;
use jiff::civil::Date;
use yiac_config::{Level, Waiver};
use yiac_plan::{Change, Cost, Finding, IdleWaiver, Place, Plan};

use crate::ruling::{Ruling, Severity};
use crate::{RawFinding, Requirements, Toolbox, items, scanners, text};

/// Whose plan is judged.
pub struct Subject<'a> {
    pub stack: &'a str,
    /// What a waiver calls all of the stack's environment, which it may name only while that is being deleted.
    pub whole_environment: Option<String>,
    pub today: Date,
    pub waivers: Vec<&'a Waiver>,
    /// The line of an address's entry, or of one of its arguments.
    pub locate: &'a dyn Fn(&str, Option<&str>) -> Option<Place>,
    pub toolbox: Toolbox<'a>,
    pub objection: Option<Objection>,
}

/// What `yiac` itself holds against a stack as a whole. It blocks unless a waiver names its policy and the stack.
pub struct Objection {
    pub policy: &'static str,
    pub message: String,
    /// The message for when a waiver covers it.
    pub waived_message: String,
}

pub struct GateResults {
    pub findings: Vec<Finding>,
    pub idle_waivers: Vec<IdleWaiver>,
    pub cost: Option<Cost>,
}

/// The first of `all_requirements` are the change's own, and any others are its base's.
pub async fn judge(
    plan: &Plan,
    subject: &Subject<'_>,
    all_requirements: &[Requirements<'_>],
) -> GateResults {
    let enabled = all_requirements
        .iter()
        .flat_map(|requirements| requirements.gating.scanners());
    let enabled: BTreeSet<_> = enabled.filter(|_| !plan.changes.is_empty()).collect();
    let scan = async |name| (name, scanners::scan(&subject.toolbox, name, plan).await);
    let changes = by_address(plan);
    let evaluations = all_requirements
        .iter()
        .map(|it| it.evaluate(plan, &changes, subject));
    let (scans, from_policies) = tokio::join!(
        join_all(enabled.into_iter().map(scan)),
        join_all(evaluations)
    );

    let mut all: BTreeMap<RawFinding, Severity> = BTreeMap::new();
    for (at, (requirements, mut found)) in all_requirements.iter().zip(from_policies).enumerate() {
        let is_enabled = |name: &str| requirements.gating.scanners().any(|it| it == name);
        for (gate, scan) in scans.iter().filter(|(name, _)| is_enabled(name)) {
            let budget = &requirements.gating.policy;
            let over_budget = scan
                .estimate
                .iter()
                .flat_map(|estimate| estimate.judge(plan, budget));
            let own = scan.raw_findings.iter().cloned().chain(over_budget);
            found.extend(own.map(|finding| (*gate, finding)));
        }
        for (gate, finding) in found {
            let severity = Severity {
                level: requirements.level(gate, &finding),
                is_from_base: at > 0,
            };
            let strictest = all.entry(finding).or_insert(severity);
            if severity.level > strictest.level {
                *strictest = severity;
            }
        }
    }
    let advice = Severity {
        level: Level::Advisory,
        is_from_base: false,
    };
    let misspelt = all_requirements
        .iter()
        .take(1)
        .flat_map(Requirements::misspelt);
    all.extend(misspelt.map(|finding| (finding, advice)));

    all.extend(subject.objection.as_ref().map(|objection| {
        let finding = RawFinding {
            policy: objection.policy.into(),
            address: Some(subject.stack.into()),
            message: objection.message.clone(),
            waived_message: Some(objection.waived_message.clone()),
            ..RawFinding::default()
        };
        let level = Level::SoftMandatory;
        (finding, Severity { level, ..advice })
    }));

    let mut ruling = Ruling::new(plan, subject, &changes);
    let findings = all
        .into_iter()
        .map(|(finding, severity)| ruling.finding(finding, severity))
        .collect();
    GateResults {
        findings,
        idle_waivers: ruling.idle_waivers(),
        cost: scans
            .iter()
            .find_map(|(_, scan)| Some(scan.estimate.as_ref()?.cost.clone())),
    }
}

/// Each change by its address as people see it, and as gates do. The two differ if an instance's key holds a secret.
fn by_address(plan: &Plan) -> HashMap<&str, &Change> {
    let mut changes: HashMap<_, _> = plan
        .changes
        .iter()
        .map(|change| (&*change.address, change))
        .collect();
    for address in items(&plan.unredacted["resource_changes"]).map(|it| text(&it["address"])) {
        let change = changes.get(&*plan.redactor.address(address)).copied();
        changes.extend(change.map(|change| (address, change)));
    }
    changes
}
