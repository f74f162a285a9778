//! The engine's warnings, folded, and each once however many stacks have it.

use super::Page;
use super::blocks::{clipped, folded};
use super::escape::{fenced, prose};
use crate::warning::some_of;
use crate::{StackReport, Warning, plural, printable};

impl Page<'_> {
    pub(super) fn warnings(&self, stacks: &[&StackReport]) -> String {
        let each = || {
            stacks
                .iter()
                .flat_map(|stack| stack.warnings.iter().map(move |it| (&*stack.id, it)))
        };
        let all = Warning::merge(each().map(|(_, warning)| warning.clone()));
        if all.is_empty() {
            return String::new();
        }
        let item = |warning: &Warning| {
            let ids: Vec<_> = each()
                .filter(|(_, it)| it.says_the_same_as(warning))
                .map(|(id, _)| id)
                .collect();
            let (heading, ids) = (
                prose(&clipped(&warning.heading())),
                prose(&some_of(ids.into_iter())),
            );
            let mut item = format!("In {ids}: {heading}{}\n", self.link(&warning.place));
            item.extend(
                (!warning.detail.is_empty())
                    .then(|| fenced("text", &printable(&clipped(&warning.detail)))),
            );
            format!("- {}\n", item.trim_end().replace('\n', "\n  "))
        };
        let mut body: String = all.iter().take(self.budget.items).map(item).collect();
        let cut = all.len().saturating_sub(self.budget.items);
        body.extend((cut > 0).then(|| format!("- and {cut} more, not shown\n")));
        let mut summary = format!("⚠️ {} from the engine", plural(all.len(), "warning"));
        let checks = all.iter().filter(|it| it.is_check).count();
        summary.extend((checks > 0).then(|| format!(", {checks} from <code>check</code> blocks")));
        folded(&summary, &body)
    }
}
