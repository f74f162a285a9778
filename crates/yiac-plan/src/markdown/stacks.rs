//! The lower part of a comment: the table of stacks, their order and their notes.

use super::blocks::{clipped, list};
use super::escape::{code, fenced, html_code, prose};
use super::{Page, icon};
use crate::StackReport;

impl Page<'_> {
    pub(super) fn table(&self, stacks: &[&StackReport]) -> String {
        let row = |stack: &&StackReport| {
            let production = if stack.production {
                " **production**"
            } else {
                ""
            };
            format!(
                "| {}{production} | {} {} | {} |\n",
                html_code(&stack.id),
                icon(stack.status),
                if self.is_scan() {
                    stack.drift().word()
                } else {
                    stack.status.word()
                },
                stack.summary()
                    + &stack
                        .cost
                        .as_ref()
                        .map(|cost| format!("; {}", cost.sentence()))
                        .unwrap_or_default()
            )
        };
        let mut rows: String = stacks.iter().take(self.budget.items).map(row).collect();
        rows.extend(
            (stacks.len() > self.budget.items)
                .then(|| format!("| and {} more | | |\n", stacks.len() - self.budget.items)),
        );
        if stacks.is_empty() {
            rows
        } else {
            format!("| Stack | Status | Changes |\n| --- | --- | --- |\n{rows}")
        }
    }

    pub(super) fn order(&self) -> String {
        let order = self.report.order.as_ref();
        order
            .map(|it| {
                format!(
                    "**Order of applies**\n\n{}",
                    fenced("mermaid", &it.mermaid())
                )
            })
            .unwrap_or_default()
    }

    pub(super) fn notes(&self, stacks: &[&StackReport]) -> String {
        let own = self.report.all_notes();
        let own = own.iter().map(|note| ("Note".to_owned(), note.clone()));
        let notes: Vec<_> = own
            .chain(
                stacks
                    .iter()
                    .flat_map(|stack| stack.all_notes().map(|note| (code(&stack.id), note))),
            )
            .collect();
        list(
            notes
                .iter()
                .map(|(subject, note)| format!("{subject}: {}", self.note(note))),
            self.budget.items,
        )
    }

    /// A note may end with a link to another run of this repository, and holds no other link.
    pub(super) fn note(&self, note: &str) -> String {
        let runs = self
            .report
            .run
            .as_ref()
            .map(|run| format!("{}/actions/runs/", run.repository_url));
        match runs
            .as_ref()
            .and_then(|runs| note.split_once(runs))
            .filter(|(_, id)| id.parse::<u64>().is_ok())
        {
            Some((text, id)) => {
                format!(
                    "{}[run {id}]({}{id})",
                    prose(&clipped(text)),
                    runs.as_deref().unwrap_or_default()
                )
            }
            None => prose(&clipped(note)),
        }
    }
}
