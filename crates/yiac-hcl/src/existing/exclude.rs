//! Terragrunt's `exclude` block, and the `skip` that came before it.

use yiac_config::Diagnostic;

use super::Reader;
use crate::evaluate::{Place, Step};
use crate::text::is_plain;
use crate::{Parsed, attribute};

/// The actions without which a unit is no stack.
const NEEDED: [&str; 4] = ["all", "all_except_output", "plan", "apply"];

impl Reader<'_> {
    /// Notes what `file` excludes the unit from. Gives whether it says, since the files that it includes then do not.
    pub(super) fn exclusion(&mut self, place: &Place, file: &Parsed) -> bool {
        let block = file.body.get_blocks("exclude").next();
        let (condition, actions) = match (block, file.body.get_attribute("skip")) {
            (Some(block), _) => {
                let actions = attribute(block, "actions");
                let actions = actions.map(|it| place.choices(it, &[Step::AnyItem]));
                (attribute(block, "if"), actions)
            }
            (None, Some(skip)) => (Some(&skip.value), None),
            (None, None) => return false,
        };
        let Some(condition) = condition else {
            return false;
        };
        let actions = actions.unwrap_or(vec!["all".to_owned()]);
        let is_needed = actions.iter().any(|it| NEEDED.contains(&it.as_str()));
        let spreads = block
            .and_then(|it| attribute(it, "exclude_dependencies"))
            .is_some_and(|it| place.text(it).as_deref() != Some("false"));
        let at = file.span(condition);
        let (message, help) = match place.text(condition).as_deref() {
            Some("false") => return true,
            _ if !is_needed && actions.iter().all(|it| is_plain(it)) => {
                self.stack.spared_at = actions.contains(&"destroy".to_owned()).then_some(at);
                return true;
            }
            Some("true") if spreads => (
                "`exclude_dependencies` is not supported",
                "give each unit an `exclude` of its own, or list them all under `except`",
            ),
            Some("true") if is_needed => {
                self.stack.excluded_at = Some(at);
                return true;
            }
            _ => (
                "cannot work out whether Terragrunt excludes this unit",
                "write the condition with locals, features and the variables under `env`, or list the unit under `except`",
            ),
        };
        self.stack
            .refusals
            .push(Diagnostic::new(&at, message, help));
        true
    }
}
