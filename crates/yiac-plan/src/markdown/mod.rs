//! The report as the pull request comment and the job summary.

mod alerts;
mod blocks;
mod details;
pub mod escape;
mod links;
mod marker;
mod stacks;
mod warnings;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{Action, Change, Drift, Report, StackReport, Stage, Status};
use details::Section;
use marker::MARKER;

pub use marker::{run_of, topic_of};

/// In bytes, which are never fewer than the characters that GitHub counts.
pub const COMMENT_LIMIT: usize = 65_000;
pub const SUMMARY_LIMIT: usize = 1_000_000;
const PATH_ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// How much to show. The diagram and attributes go first; totals and destroys go last.
#[derive(Clone, Copy)]
struct Budget {
    /// The changes whose attributes are shown.
    attributes: fn(&Change) -> bool,
    /// For one change.
    diff_bytes: usize,
    headings: usize,
    items: usize,
    destroys: usize,
}

/// The most complete rendering that fits in `limit` bytes.
pub fn markdown(report: &Report, limit: usize) -> String {
    let all = Budget {
        attributes: |_| true,
        diff_bytes: usize::MAX,
        headings: usize::MAX,
        items: usize::MAX,
        destroys: usize::MAX,
    };
    let bare = Budget {
        attributes: |_| false,
        ..all
    };
    let edits = Budget {
        attributes: |change| !matches!(change.action, Action::Create | Action::Delete),
        ..all
    };
    let budgets = [
        all,
        Budget {
            diff_bytes: 8000,
            ..all
        },
        Budget {
            diff_bytes: 2000,
            ..edits
        },
        bare,
    ]
    .into_iter()
    .chain([200, 20, 0].map(|headings| Budget { headings, ..bare }))
    .chain([200, 50, 10].map(|items| Budget {
        headings: 0,
        items,
        ..bare
    }))
    .chain([2000, 400, 200, 50, 10].map(|destroys| Budget {
        headings: 0,
        items: 10,
        destroys,
        ..bare
    }))
    .chain([3, 0].map(|items| Budget {
        headings: 0,
        items,
        destroys: items,
        ..bare
    }));
    let stacks = worst_first(report);
    let diffs = details::sections(&stacks);
    let mut text = String::new();
    for (step, budget) in budgets.enumerate() {
        text = Page { report, budget }.render(&stacks, &diffs, step > 0, limit);
        if text.len() <= limit {
            break;
        }
    }
    text
}

/// The stacks that a comment lists. A scan covers every stack, so it lists only those with news.
fn worst_first(report: &Report) -> Vec<&StackReport> {
    let has_news = |stack: &&StackReport| {
        report.stage != Stage::Drift
            || stack.drift() != Drift::Clean
            || !stack.notes.is_empty()
            || !stack.warnings.is_empty()
    };
    let mut stacks: Vec<_> = report.stacks.iter().filter(has_news).collect();
    stacks.sort_by_key(|stack| {
        (
            stack.status,
            !stack.changes.iter().any(Change::destroys),
            !stack.production,
        )
    });
    stacks
}

struct Page<'a> {
    report: &'a Report,
    budget: Budget,
}

fn icon(status: Status) -> &'static str {
    match status {
        Status::Failed => "❌",
        Status::Blocked => "⛔",
        Status::Changes => "📝",
        Status::Waiting => "⏳",
        Status::Applied | Status::Unchanged => "✅",
    }
}

pub(crate) fn url_path(file: &str) -> String {
    utf8_percent_encode(file, PATH_ESCAPED).to_string()
}

impl Page<'_> {
    fn render(
        &self,
        stacks: &[&StackReport],
        diffs: &[Section],
        is_shortened: bool,
        limit: usize,
    ) -> String {
        let mut sections = vec![
            self.header(),
            self.report
                .cost()
                .map(|cost| cost + "\n")
                .unwrap_or_default(),
            self.loosened(),
            self.freezes(),
            self.destroys(stacks),
            self.problems(stacks),
            self.cautions(stacks),
            self.differences(stacks, "WARNING", "Changed outside the code", true),
            self.additions(stacks),
            self.differences(
                stacks,
                "NOTE",
                "Pending: in the code, and not applied yet",
                false,
            ),
            self.findings(stacks, "WARNING", "Blocked by a gate", |it| it.blocking),
            self.findings(stacks, "IMPORTANT", "Waived", |it| it.waiver.is_some()),
            self.expiring(),
            self.table(stacks),
            if is_shortened {
                String::new()
            } else {
                self.order()
            },
            self.notes(stacks),
            self.findings(stacks, "NOTE", "Advisory", |it| {
                !it.blocking && it.waiver.is_none()
            }),
            self.warnings(stacks),
        ];
        let mut size = 0;
        for section in diffs.iter().filter(|_| self.budget.headings > 0) {
            sections.extend(
                (size <= limit)
                    .then(|| self.details(section))
                    .inspect(|details| size += details.len()),
            );
        }
        if is_shortened {
            let full = self.report.run.as_ref().map_or("`yiac plan` prints all of it".to_owned(), |run| {
                format!("[The run]({}) has more in its summary, and all of it in the `yiac-report` artifact", run.url())
            });
            sections.push(format!("**Shortened to fit.** {full}.\n"));
        }
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
    }

    fn header(&self) -> String {
        let report = self.report;
        let destroys = report
            .stacks
            .iter()
            .flat_map(|stack| &stack.changes)
            .any(Change::destroys);
        let has_cautions = report.stacks.iter().any(|stack| !stack.cautions.is_empty());
        let icon = match report.worst() {
            status if has_cautions && status >= Status::Changes => "⚠️",
            Status::Changes if destroys => "⚠️",
            status => icon(status),
        };
        let title = format!("### {icon} {}\n", report.verdict());
        let Some(run) = &report.run else {
            return format!("{MARKER} -->\n{title}");
        };
        let commit = run.head.as_ref().unwrap_or(&run.commit);
        let commit = format!("[`{commit:.7}`]({}/commit/{commit})", run.repository_url);
        format!(
            "{MARKER}{} run={}.{} -->\n{title}\nCommit {commit} · [run {}]({})\n",
            report.topic,
            run.id,
            run.attempt,
            run.id,
            run.url()
        )
    }

    fn is_scan(&self) -> bool {
        self.report.stage == Stage::Drift
    }
}
