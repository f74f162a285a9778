//! The folded diffs of a comment. A change that several stacks have in common is shown once, with their names.

use std::collections::{BTreeMap, HashMap};

use serde_json::json;

use super::Page;
use super::blocks::{folded, list};
use super::escape::{code, fenced, html_code};
use crate::redact::HIDDEN;
use crate::{Change, Counts, Shown, StackReport, Status, plural};

/// The stacks that a heading names. Its body names the rest.
const NAMED: usize = 8;
/// The lines of code that are linked below one diff.
const LINKED: usize = 12;

/// Some stacks, and the changes that exactly those stacks have.
pub(super) struct Section<'a> {
    stacks: Vec<&'a StackReport>,
    /// Each change, as each of `stacks` has it.
    changes: Vec<Vec<&'a Change>>,
}

/// What two changes must have in common to be shown as one. `None` if a change is never merged: two hidden values
/// may differ, and a failed apply has made only some of its changes.
fn likeness(stack: &StackReport, change: &Change) -> Option<String> {
    let is_hidden = |value: &Shown| match value {
        Shown::Sensitive => true,
        Shown::Text(text) => text.contains(HIDDEN.trim_end_matches(')')),
        Shown::Absent | Shown::Unknown | Shown::Literal(_) => false,
    };
    // IDs, other computed values that are thrown away and the code's lines are each environment's own. No diff shows them.
    let mut shown = Change {
        id: None,
        place: None,
        inputs: Vec::new(),
        ..change.clone()
    };
    for attribute in shown
        .attributes
        .iter_mut()
        .filter(|it| change.is_computed(it))
    {
        attribute.before = Shown::Absent;
    }
    let mut values = shown
        .attributes
        .iter()
        .flat_map(|it| [&it.before, &it.after]);
    if stack.status == Status::Failed || values.any(is_hidden) {
        return None;
    }
    Some(json!([stack.status, stack.digest.is_some(), shown]).to_string())
}

/// Shares the changes out among sections. A stack's shared sections come just before its own.
pub(super) fn sections<'a>(stacks: &[&'a StackReport]) -> Vec<Section<'a>> {
    let mut alike: Vec<Vec<(usize, &Change)>> = Vec::new();
    let mut places = HashMap::new();
    for (at, stack) in stacks.iter().enumerate() {
        let mut seen = HashMap::new();
        for change in stack.in_reading_order() {
            let likeness = (stacks.len() > 1)
                .then(|| likeness(stack, change))
                .flatten();
            let place = likeness.map_or(alike.len(), |likeness| {
                // Two changes of one stack look alike when redaction hides their keys.
                let repeat = *seen
                    .entry(likeness.clone())
                    .and_modify(|it| *it += 1)
                    .or_insert(0);
                *places.entry((likeness, repeat)).or_insert(alike.len())
            });
            alike.resize_with(alike.len().max(place + 1), Vec::new);
            alike[place].push((at, change));
        }
    }
    let mut sections: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for copies in alike {
        let (owners, changes): (Vec<_>, Vec<_>) = copies.into_iter().unzip();
        let key = (owners[0], std::cmp::Reverse(owners.len()), owners);
        sections.entry(key).or_default().push(changes);
    }
    let section = |((.., owners), changes): ((_, _, Vec<usize>), _)| Section {
        stacks: owners.into_iter().map(|at| stacks[at]).collect(),
        changes,
    };
    sections.into_iter().map(section).collect()
}

impl Page<'_> {
    pub(super) fn details(&self, section: &Section) -> String {
        let shown = &section.changes[..section.changes.len().min(self.budget.headings)];
        let mut diff: String = shown.iter().map(|copies| self.diff(copies[0])).collect();
        let cut = section.changes.len() - shown.len();
        diff.extend((cut > 0).then(|| format!("# and {cut} more\n")));
        let (title, others) = match &section.stacks[..] {
            [stack] => {
                let shared = stack.in_reading_order().len() - section.changes.len();
                diff.extend((shared > 0).then(|| {
                    format!(
                        "# and {} that other stacks have too, under \"Same in\"\n",
                        plural(shared, "change")
                    )
                }));
                (
                    format!("{}: {}", html_code(&stack.id), stack.summary()),
                    String::new(),
                )
            }
            _ => self.shared_title(section),
        };
        let body = [others, fenced("diff", &diff), self.sources(shown)];
        let body: Vec<_> = body.into_iter().filter(|part| !part.is_empty()).collect();
        folded(&title, &body.join("\n"))
    }

    /// The heading of what several stacks have in common, and a line for the stacks that it has no room for.
    fn shared_title(&self, section: &Section) -> (String, String) {
        let name = |stack: &&StackReport| {
            html_code(&stack.id)
                + if stack.production {
                    " (production)"
                } else {
                    ""
                }
        };
        let mut names: Vec<_> = section.stacks.iter().map(name).collect();
        let rest = names.split_off(names.len().min(NAMED));
        let (mut names, mut others) = (names.join(", "), String::new());
        if !rest.is_empty() {
            names += &format!(" and {} more", rest.len());
            others = format!("Also in {}.\n", rest.join(", "));
        }
        let first = section.stacks[0];
        let counts = Counts::of(section.changes.iter().map(|copies| copies[0]));
        let sentence = counts.sentence(first.status == Status::Applied);
        let doubt = if first.digest.is_none() {
            ", going by present values"
        } else {
            ""
        };
        (
            format!("Same in {names}: {sentence} in each{doubt}"),
            others,
        )
    }

    fn diff(&self, change: &Change) -> String {
        let mut diff = String::new();
        if (self.budget.attributes)(change) {
            let lines = change.lines();
            diff.extend(
                lines
                    .iter()
                    .map(|line| format!("{} {}\n", line.sign, line.text)),
            );
        }
        if diff.len() > self.budget.diff_bytes {
            diff.truncate(diff.floor_char_boundary(self.budget.diff_bytes));
            diff += "…\n# the rest of this change is not shown\n";
        }
        diff.extend((!diff.is_empty()).then_some('\n'));
        format!("@@ {} @@\n{diff}", change.heading())
    }

    /// Links the changes that blueprints and variables made to their lines. The entries of a loop share one line.
    fn sources(&self, changes: &[Vec<&Change>]) -> String {
        let mut by_line: BTreeMap<_, Vec<&Change>> = BTreeMap::new();
        for &change in changes.iter().flatten() {
            if !change.inputs.is_empty() && (self.budget.attributes)(change) {
                by_line.entry(&change.place).or_default().push(change);
            }
        }
        let item = |changes: &Vec<&Change>| {
            let (first, inputs) = (changes[0], changes.iter().flat_map(|it| &it.inputs));
            let has_others = changes.iter().any(|it| it.entry() != first.entry());
            let others = if has_others { " and its like" } else { "" };
            format!(
                "{}{others}{}",
                code(first.entry()),
                self.links(&first.place, inputs)
            )
        };
        list(by_line.values().map(item), LINKED)
    }
}
