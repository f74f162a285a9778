//! The report as the pull request comment and the job summary.

pub mod escape;
mod warnings;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use yiac_types::StackId;

use crate::{
    Action, Addition, Change, Drift, Finding, Place, Problem, Report, StackReport, Stage, Status,
    plural, printable,
};
use escape::{code, fenced, html_code, prose};

/// In bytes, which are never fewer than the characters that GitHub counts.
pub const COMMENT_LIMIT: usize = 65_000;
pub const SUMMARY_LIMIT: usize = 1_000_000;
/// How our comment starts.
const MARKER: &str = "<!-- yiac";
/// The items of a list that show before the rest is folded.
const FIRST_SCREEN: usize = 8;
const MAX_MESSAGE_CHARS: usize = 1500;
const PATH_ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// The topic of a comment of ours.
pub fn topic_of(comment: &str) -> Option<&str> {
    comment.strip_prefix(MARKER)?.split(' ').next()
}

/// The run and attempt that wrote a comment.
pub fn run_of(comment: &str) -> Option<(u64, u64)> {
    let (id, attempt) = comment
        .strip_prefix(MARKER)?
        .split_once(' ')?
        .1
        .strip_prefix("run=")?
        .split(' ')
        .next()?
        .split_once('.')?;
    Some((id.parse().ok()?, attempt.parse().ok()?))
}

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
    let mut text = String::new();
    for (step, budget) in budgets.enumerate() {
        text = Page { report, budget }.render(step > 0, limit);
        if text.len() <= limit {
            break;
        }
    }
    text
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

fn clipped(text: &str) -> String {
    text.char_indices()
        .nth(MAX_MESSAGE_CHARS)
        .map_or_else(|| text.to_owned(), |(at, _)| format!("{}…", &text[..at]))
}

fn folded(summary: &str, body: &str) -> String {
    format!("<details><summary>{summary}</summary>\n\n{body}\n</details>\n")
}

/// A list that shows its first items, folds the next, and counts what is over the `budget`.
fn list(items: impl ExactSizeIterator<Item = String>, budget: usize) -> String {
    let total = items.len();
    let items: Vec<_> = items
        .take(budget)
        .map(|item| format!("- {}\n", item.trim_end().replace('\n', "\n  ")))
        .collect();
    let (first, rest) = items.split_at(items.len().min(FIRST_SCREEN));
    let cut = if total > items.len() {
        format!("- and {} more, not shown\n", total - items.len())
    } else {
        String::new()
    };
    match rest {
        [] => first.concat() + &cut,
        _ => {
            format!(
                "{}\n{}",
                first.concat(),
                folded(
                    &format!("{} more", total - first.len()),
                    &(rest.concat() + &cut)
                )
            )
        }
    }
}

fn alert(kind: &str, title: &str, list: &str) -> String {
    let body: String = format!("**{title}**\n{list}")
        .lines()
        .map(|line| format!("> {line}").trim_end().to_owned() + "\n")
        .collect();
    if list.is_empty() {
        String::new()
    } else {
        format!("> [!{kind}]\n{body}")
    }
}

impl Page<'_> {
    fn render(&self, is_shortened: bool, limit: usize) -> String {
        // A scan covers every stack, so it lists only those with news.
        let has_news = |stack: &&StackReport| {
            !self.is_scan()
                || stack.drift() != Drift::Clean
                || !stack.notes.is_empty()
                || !stack.warnings.is_empty()
        };
        let mut stacks: Vec<_> = self.report.stacks.iter().filter(has_news).collect();
        stacks.sort_by_key(|stack| {
            (
                stack.status,
                !stack.changes.iter().any(Change::destroys),
                !stack.production,
            )
        });
        let mut sections = vec![
            self.header(),
            self.report
                .cost()
                .map(|cost| cost + "\n")
                .unwrap_or_default(),
            self.loosened(),
            self.destroys(&stacks),
            self.problems(&stacks),
            self.cautions(&stacks),
            self.differences(&stacks, "WARNING", "Changed outside the code", true),
            self.additions(&stacks),
            self.differences(
                &stacks,
                "NOTE",
                "Pending: in the code, and not applied yet",
                false,
            ),
            self.findings(&stacks, "WARNING", "Blocked by a gate", |it| it.blocking),
            self.findings(&stacks, "IMPORTANT", "Waived", |it| it.waiver.is_some()),
            self.table(&stacks),
            if is_shortened {
                String::new()
            } else {
                self.order()
            },
            self.notes(&stacks),
            self.findings(&stacks, "NOTE", "Advisory", |it| {
                !it.blocking && it.waiver.is_none()
            }),
            self.warnings(&stacks),
        ];
        let mut size = 0;
        for stack in stacks
            .iter()
            .filter(|stack| !stack.changes.is_empty() && self.budget.headings > 0)
        {
            sections.extend(
                (size <= limit)
                    .then(|| self.details(stack))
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

    fn link(&self, place: &Option<Place>) -> String {
        let Some(place) = place else {
            return String::new();
        };
        let name = code(&format!(
            "{}:{}",
            place.file.rsplit('/').next().unwrap_or_default(),
            place.line
        ));
        let Some(run) = &self.report.run else {
            return format!(" ({name})");
        };
        let path = url_path(&place.file);
        format!(
            " ([{name}]({}/blob/{}/{path}#L{}))",
            run.repository_url, run.commit, place.line
        )
    }

    fn loosened(&self) -> String {
        let all = self.report.loosened();
        let item = |(how, stacks): (&&crate::Safe, &Vec<&str>)| {
            let more = if stacks.len() > 1 {
                format!(" and {} more", stacks.len() - 1)
            } else {
                String::new()
            };
            format!("{} in {}{more}", prose(&clipped(how)), code(stacks[0]))
        };
        alert(
            "IMPORTANT",
            "This change loosens or alters its gates",
            &list(all.iter().map(item), self.budget.destroys),
        )
    }

    fn destroys(&self, stacks: &[&StackReport]) -> String {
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
                self.link(&change.place)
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

    fn is_scan(&self) -> bool {
        self.report.stage == Stage::Drift
    }

    fn differences(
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
                self.link(&change.place)
            )
        };
        alert(
            kind,
            title,
            &list(changes.iter().map(item), self.budget.items),
        )
    }

    fn additions(&self, stacks: &[&StackReport]) -> String {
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

    fn problems(&self, stacks: &[&StackReport]) -> String {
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
                self.link(&problem.place)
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

    fn cautions(&self, stacks: &[&StackReport]) -> String {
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

    fn findings(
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
            format!(
                "{}{subject} in {}: {message}{}{waiver}",
                code(&finding.policy),
                code(&stack.id),
                self.link(&finding.place)
            )
        };
        alert(
            kind,
            &format!("{title}: {}", plural(findings.len(), "finding")),
            &list(findings.iter().map(item), self.budget.items),
        )
    }

    fn table(&self, stacks: &[&StackReport]) -> String {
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

    fn order(&self) -> String {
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

    fn notes(&self, stacks: &[&StackReport]) -> String {
        let own = self.report.all_notes();
        let own = own.iter().map(|note| ("Note".to_owned(), note.as_str()));
        let notes: Vec<_> = own
            .chain(
                stacks
                    .iter()
                    .flat_map(|stack| stack.notes.iter().map(|note| (code(&stack.id), &**note))),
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
    fn note(&self, note: &str) -> String {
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

    fn details(&self, stack: &StackReport) -> String {
        let mut changes = stack.in_reading_order();
        let cut = changes
            .split_off(changes.len().min(self.budget.headings))
            .len();
        let mut diff = String::new();
        for change in changes {
            diff += &format!("@@ {} @@\n", change.heading());
            let lines = if (self.budget.attributes)(change) {
                change.lines()
            } else {
                Vec::new()
            };
            let start = diff.len();
            diff.extend(
                lines
                    .iter()
                    .map(|line| format!("{} {}\n", line.sign, line.text)),
            );
            if diff.len() - start > self.budget.diff_bytes {
                diff.truncate(diff.floor_char_boundary(start + self.budget.diff_bytes));
                diff += "…\n# the rest of this change is not shown\n";
            }
            diff.extend((!lines.is_empty()).then_some('\n'));
        }
        diff.extend((cut > 0).then(|| format!("# and {cut} more\n")));
        folded(
            &format!("{}: {}", html_code(&stack.id), stack.summary()),
            &fenced("diff", &diff),
        )
    }
}
