use serde_json::json;
use yiac_plan::{Plan, Read, Secrets};

use super::*;
use crate::ApplyTurns;

/// Each reads from the one before.
const CHAIN: [&str; 4] = ["base", "net", "app", "web"];

fn chain() -> Manifest {
    let stack = |(at, id): (usize, &str)| AffectedStack {
        id: StackId::new(id),
        depth: at,
        needs: at.checked_sub(1).into_iter().collect(),
        weight: 1,
        ..AffectedStack::default()
    };
    Manifest {
        affected_stacks: CHAIN.into_iter().enumerate().map(stack).collect(),
        ..Manifest::default()
    }
}

/// A plan that takes the stack at `at` from version 0 to `version`, and moves no value.
fn plan(at: usize, version: u8) -> StackReport {
    let action = if version == 0 { "no-op" } else { "update" };
    let change = json!({ "actions": [action], "before": { "v": 0 }, "after": { "v": version } });
    let json = json!({ "resource_changes": [{ "address": "t.a", "change": change }] });
    let plan = Plan::read(&json.to_string(), &mut Secrets::default()).unwrap();
    let mut report = StackReport::new(&StackId::new(CHAIN[at]));
    report.reads.extend(at.checked_sub(1).map(|upstream| Read {
        stack: StackId::new(CHAIN[upstream]),
        output: "value".into(),
        field: None,
        borrowed: None,
    }));
    report.planned(plan.changes, Vec::new());
    report
}

#[test]
fn a_stack_is_not_offered_behind_one_whose_new_plan_never_came() {
    let manifest = chain();
    let result = |round, step, stacks| JobResult::new(&manifest.run, round, step, stacks);
    let first = vec![plan(0, 1), plan(1, 1), plan(2, 0), plan(3, 1)];
    let mut results = vec![result(1, JobKind::Plan, first.clone())];
    let mut ticket = result(1, JobKind::Review, first);
    Round::new(&manifest, &results, 1).add_replans(&mut ticket);

    // `base` applies, and moves the value that `net` reads.
    let batch = ApplyBatch {
        key: "1-1".into(),
        environment: String::new(),
        runner: String::new(),
        earlier_approvals: Vec::new(),
        stacks: ["base", "net", "web"]
            .map(|id| (StackId::new(id), Origin::from((None, None))))
            .into(),
    };
    let turns = ApplyTurns {
        manifest: &manifest,
        ticket: &ticket,
        batch: &batch,
    };
    let mut applied = turns.empty_result();
    applied.stacks.push(StackReport {
        status: Status::Applied,
        ..plan(0, 1)
    });
    assert!(!turns.finish(&mut applied).is_empty());

    // The job that was to plan `app` again dies.
    let second = result(2, JobKind::Plan, vec![plan(1, 2), plan(3, 1)]);
    results.extend([ticket, applied, second]);
    let round = Round::new(&manifest, &results, 2);
    let offered: Vec<_> = round.changing().iter().map(|it| it.id.as_str()).collect();
    assert_eq!(offered, ["net"]);
    let shown: Vec<_> = round.shown().iter().map(|it| it.status).collect();
    assert_eq!(shown, [Status::Changes, Status::Waiting, Status::Waiting]);
}
