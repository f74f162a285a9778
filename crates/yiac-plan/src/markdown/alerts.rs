//! The alerts at the top of a comment: what a reviewer must not miss.

use yiac_types::StackId;

use super::Page;
use super::blocks::{alert, clipped, list};
use super::escape::{code, fenced, prose};
use crate::{Addition, Change, Finding, Problem, StackReport, Stage, Status, plural, printable};

/// The first of some stacks, and how many follow.
fn some_stacks(stacks: &[&str]) -> String {
    match stacks.len() - 1 {
        0 => code(stacks[0]),
        more => format!("{} and {more} more", code(stacks[0])),
    }
}

impl Page<'_> {
    pub(super) fn loosened(&self) -> String {
        let all = self.report.loosened();
        let items = (all.iter())
            .map(|(how, stacks)| format!("{} in {}", prose(&clipped(how)), some_stacks(stacks)));
        alert(
            "IMPORTANT",
            "This change loosens or alters its gates",
            &list(items, self.budget.destroys),
        )
    }

    pub(super) fn freezes(&self) -> String {
        let all = self.report.freezes();
        let items = (all.iter()).map(|(freeze, stacks)| {
            format!("{}: {}", some_stacks(stacks), prose(&clipped(freeze)))
        });
        let title = match self.report.stage {
            Stage::Review => "This applies during a freeze",
            _ => "This will not apply until the freeze ends",
        };
        alert("WARNING", title, &list(items, self.budget.destroys))
    }

    pub(super) fn expiring(&self) -> String {
        let all = self.report.expiring();
        let items = all.iter().map(|(it, stacks)| {
            format!(
                "{} in {}",
                prose(&clipped(&it.exception)),
                some_stacks(stacks)
            )
        });
        let title = match all.keys().any(|it| it.needs_approver) {
            true => "About to expire: remove each, or have a waiver approver renew it",
            false => "About to expire: remove each, or renew it",
        };
        alert("IMPORTANT", title, &list(items, self.budget.items))
    }

    pub(super) fn destroys(&self, stacks: &[&StackReport]) -> String {
        let mut destroys: Vec<_> = stacks
            .iter()
            .flat_map(|stack| {
                stack
                    .changes
                    .iter()
                    .filter(|it| it.destroys())
                    .map(move |it| (stack, it))
            })
            .collect();
        destroys.sort_by_key(|(stack, _)| !stack.production);
        let item = |(stack, change): &(&&StackReport, &Change)| {
            let reason = change
                .reason
                .as_ref()
                .map(|reason| format!(": {}", prose(&clipped(reason))))
                .unwrap_or_default();
            format!(
                "**{}** {} in {}{reason}{}",
                change.verb(),
                code(&clipped(&change.label)),
                code(&stack.id),
                self.links(&change.place, &change.inputs)
            )
        };
        let is_done = destroys
            .iter()
            .all(|(stack, _)| stack.status == Status::Applied);
        let verb = match self.report.stage {
            Stage::Apply if is_done => "Destroyed",
            Stage::Apply => "Planned to destroy",
            Stage::Drift => "The next apply would destroy",
            _ => "Destroys",
        };
        alert(
            "CAUTION",
            &format!("{verb} {}", plural(destroys.len(), "resource")),
            &list(destroys.iter().map(item), self.budget.destroys),
        )
    }

    pub(super) fn differences(
        &self,
        stacks: &[&StackReport],
        kind: &str,
        title: &str,
        is_outside: bool,
    ) -> String {
        let changes = stacks
            .iter()
            .flat_map(|stack| stack.changes.iter().map(move |change| (stack, change)));
        let changes: Vec<_> = changes
            .filter(|(_, change)| self.is_scan() && change.is_outside == is_outside)
            .collect();
        let item = |(stack, change): &(&&StackReport, &Change)| {
            format!(
                "{} in {}, to {}{}",
                code(&clipped(&change.label)),
                code(&stack.id),
                change.verb(),
                self.links(&change.place, &change.inputs)
            )
        };
        alert(
            kind,
            title,
            &list(changes.iter().map(item), self.budget.items),
        )
    }

    pub(super) fn additions(&self, stacks: &[&StackReport]) -> String {
        let all: Vec<_> = stacks
            .iter()
            .flat_map(|stack| stack.additions.iter().map(move |it| (stack, it)))
            .collect();
        let item = |(stack, it): &(&&StackReport, &Addition)| {
            let (what, label) = (code(&clipped(&it.what)), code(&clipped(&it.label)));
            format!(
                "{what} on {label} in {}{}",
                code(&stack.id),
                self.link(&it.place)
            )
        };
        let title = format!("Added outside the code: {}", Addition::REMEDY);
        alert(
            "WARNING",
            &title,
            &list(all.iter().map(item), self.budget.items),
        )
    }

    pub(super) fn problems(&self, stacks: &[&StackReport]) -> String {
        let own = self.report.errors.iter().map(|problem| (None, problem));
        let problems: Vec<_> = own
            .chain(
                stacks
                    .iter()
                    .flat_map(|stack| stack.errors.iter().map(|it| (Some(&stack.id), it))),
            )
            .collect();
        let item = |(stack, problem): &(Option<&StackId>, &Problem)| {
            let subject = stack.map_or("Error".to_owned(), |id| code(id));
            let mut item = format!(
                "{subject}: {}{}\n",
                prose(&clipped(&problem.message)),
                self.links(&problem.place, &problem.inputs)
            );
            item.extend(
                (!problem.detail.is_empty())
                    .then(|| fenced("text", &printable(&clipped(&problem.detail)))),
            );
            item.extend(
                (!problem.help.is_empty())
                    .then(|| format!("**Next:** {}", prose(&clipped(&problem.help)))),
            );
            item
        };
        alert(
            "WARNING",
            "Stopped",
            &list(problems.iter().map(item), self.budget.items),
        )
    }

    pub(super) fn cautions(&self, stacks: &[&StackReport]) -> String {
        let item = |stack: &StackReport, caution: &str| {
            format!("{}: {}", code(&stack.id), prose(&clipped(caution)))
        };
        let items: Vec<_> = stacks
            .iter()
            .flat_map(|stack| stack.cautions.iter().map(|it| item(stack, it)))
            .collect();
        alert(
            "WARNING",
            "The plan may not tell everything",
            &list(items.into_iter(), self.budget.items),
        )
    }

    pub(super) fn findings(
        &self,
        stacks: &[&StackReport],
        kind: &str,
        title: &str,
        wanted: fn(&Finding) -> bool,
    ) -> String {
        let findings: Vec<_> = stacks
            .iter()
            .flat_map(|stack| {
                stack
                    .findings
                    .iter()
                    .filter(|it| wanted(it))
                    .map(move |it| (stack, it))
            })
            .collect();
        let item = |(stack, finding): &(&&StackReport, &Finding)| {
            let subject = if finding.label.is_empty() {
                String::new()
            } else {
                format!(" on {}", code(&clipped(&finding.label)))
            };
            let waiver = finding
                .waiver
                .as_ref()
                .map(|waiver| format!("\n**Waiver:** {}", prose(&clipped(waiver))))
                .unwrap_or_default();
            let message = prose(&clipped(&finding.message));
            let change = stack
                .changes
                .iter()
                .find(|it| it.address == finding.address);
            let inputs = change.into_iter().flat_map(|it| &it.inputs);
            format!(
                "{}{subject} in {}: {message}{}{waiver}",
                code(&finding.policy),
                code(&stack.id),
                self.links(&finding.place, inputs)
            )
        };
        alert(
            kind,
            &format!("{title}: {}", plural(findings.len(), "finding")),
            &list(findings.iter().map(item), self.budget.items),
        )
    }
}
