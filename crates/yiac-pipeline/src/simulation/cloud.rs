//! Plans and applies in the model. A stack has a version, offers one value, and may hold another stack's.

use serde_json::json;
use yiac_plan::{Plan, Read, Secrets, StackReport};
use yiac_types::StackId;

use super::world::{ROGUE, World, upstream};
use crate::AffectedStack;

/// What a failed apply leaves in the cloud.
const HALF_APPLIED: u8 = 99;

/// Versions 0 and 1 offer the same value, as far as a plan can tell.
fn is_export_changed(before: Option<&u8>, after: Option<&u8>) -> bool {
    before.map(|it| it / 2) != after.map(|it| it / 2)
}

impl World {
    /// Gives the plan, and the value that it read.
    pub fn plan(&self, stack: &AffectedStack, commit: usize) -> (StackReport, Option<u32>) {
        let (id, code) = (&stack.id, &self.commits[commit]);
        assert_ne!(id.as_str(), ROGUE, "unreviewed code was run");
        let mut report = StackReport {
            state: format!("local:{id}"),
            ..StackReport::new(id)
        };
        let (old, new) = (self.cloud.get(id), code.get(id));
        let held = self.consumed.get(id);
        let mut input = held;
        if let Some(upstream) = upstream(id, code).filter(|_| new.is_some()) {
            input = self.exported.get(upstream);
            if input.is_none() {
                report.wait("It needs a value.");
                return (report, None);
            }
            report.reads.push(Read {
                stack: upstream.clone(),
                output: "value".into(),
                field: None,
                borrowed: None,
            });
        }
        let action = |differs: bool| if differs { "update" } else { "no-op" };
        let (before, after) = (
            json!({ "v": old, "input": held }),
            json!({ "v": new, "input": input }),
        );
        let change =
            json!({ "actions": [action(before != after)], "before": before, "after": after });
        let output = json!({ "actions": [action(is_export_changed(old, new))], "before": 0, "after_unknown": true });
        let json = json!({
            "resource_changes": [{ "address": "t.a", "change": change }],
            "output_changes": { "value": output },
        });
        let plan = Plan::read(&json.to_string(), &mut Secrets::default()).unwrap();
        report.planned(plan.changes, Vec::new());
        (report, input.copied())
    }

    /// Brings the stack to the version `wanted`, or part of the way, and says whether it got there. A mishap may also
    /// move its value where the plan said that it would stay.
    pub fn apply(
        &mut self,
        id: &StackId,
        wanted: Option<u8>,
        input: Option<u32>,
        mishap: &mut dyn FnMut() -> bool,
    ) -> bool {
        self.applies += 1;
        let succeeds = !mishap();
        let Some(version) = (if succeeds { wanted } else { Some(HALF_APPLIED) }) else {
            self.cloud.remove(id);
            self.exported.remove(id);
            self.consumed.remove(id);
            return true;
        };
        let old = self.cloud.insert(id.clone(), version);
        if is_export_changed(old.as_ref(), Some(&version)) || mishap() || mishap() {
            self.exported.insert(id.clone(), self.applies as u32);
        }
        self.consumed.extend(input.map(|value| (id.clone(), value)));
        succeeds
    }
}
