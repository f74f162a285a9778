//! What was accepted, what was left, and how a pull request says so.

use serde::Serialize;
use serde_json::Value;
use yiac_error::place;
use yiac_exec::entry_label;
use yiac_plan::escape::{code, prose};
use yiac_plan::{Action, Change, Finding, Place, Report, Safe, StackReport, plural};
use yiac_types::StackId;

use crate::Files;
use crate::fix::{Fix, Refused, Scans};
use crate::refusal::Refusal;
use crate::trial::causes_in;

/// How many items each list of a pull request has, and how many characters each value, so that it fits.
const LISTED: usize = 40;
const VALUE_CHARS: usize = 100;

#[derive(Serialize)]
pub struct Outcome {
    pub accepted: Vec<Accepted>,
    pub left: Vec<Left>,
    /// The scan of the stacks as they are with the edits.
    #[serde(flatten)]
    pub report: Report,
    #[serde(skip)]
    pub files: Files,
}

/// One edit, for one of the entries that it reaches.
#[derive(Serialize, PartialEq)]
pub struct Accepted {
    pub stack: StackId,
    pub entry: Safe,
    pub field: Safe,
    /// The value's line before any edit, or that of the map which gains it.
    pub place: Place,
    /// Null for a value that was not written.
    pub old: Value,
    /// Null for a value that is removed.
    pub new: Value,
    /// Whether the old value is not the state's either, and so may never have been applied.
    pub may_undo_a_change: bool,
}

/// Drift that no edit accepts.
#[derive(Serialize)]
pub struct Left {
    pub stack: StackId,
    pub label: Safe,
    /// `None` if it is about the whole resource.
    pub attribute: Option<Safe>,
    pub place: Option<Place>,
    pub reason: Safe,
}

impl Accepted {
    pub const WARNING: &str = "The state does not have the old value either. If that was a change which still waits for its apply, this edit undoes it.";

    /// The old and the new value. `mark` is given each as JSON.
    pub fn change(&self, mark: impl Fn(&str) -> String) -> String {
        let shown = |value: &Value| {
            let text = value.to_string();
            match text.char_indices().nth(VALUE_CHARS) {
                _ if value.is_null() => "not set".to_owned(),
                Some((end, _)) => mark(&format!("{}…", &text[..end])),
                None => mark(&text),
            }
        };
        format!("{} -> {}", shown(&self.old), shown(&self.new))
    }
}

impl Outcome {
    pub fn verdict(&self) -> String {
        let accepted = format!("Accepted {}", plural(self.accepted.len(), "drifted value"));
        match self.left.len() {
            0 => accepted,
            left => format!("{accepted}; {left} not accepted"),
        }
    }

    /// The body of the pull request.
    pub fn markdown(&self) -> String {
        let at = |place: Option<&Place>| {
            place.map_or(String::new(), |it| format!(" ({})", code(&it.to_string())))
        };
        let accepted = self.accepted.iter().map(|it| {
            let warning = it.may_undo_a_change.then_some(Accepted::WARNING);
            format!(
                "{} of {} in {}: {}{}{}",
                code(&it.field),
                code(&it.entry),
                code(&it.stack),
                it.change(code),
                at(Some(&it.place)),
                warning.map_or(String::new(), |it| format!(". **Check this one.** {it}"))
            )
        });
        let left = self.left.iter().map(|it| {
            let attribute = it.attribute.as_ref().map(|it| code(it) + " of ");
            format!(
                "{}{} in {}{}: {}",
                attribute.unwrap_or_default(),
                code(&it.label),
                code(&it.stack),
                at(it.place.as_ref()),
                prose(&it.reason)
            )
        });
        let advice = self.report.stacks.iter().flat_map(|stack| {
            stack.findings.iter().map(|it| {
                let waiver = it
                    .waiver
                    .as_ref()
                    .map(|it| format!(" Waived: {}", prose(it)));
                format!(
                    "{} on {} in {}: {}{}",
                    code(&it.policy),
                    code(&it.label),
                    code(&stack.id),
                    prose(&it.message),
                    waiver.unwrap_or_default()
                )
            })
        });
        let unclean = self.report.stacks.iter();
        let unclean = unclean.filter(|it| it.drift() != yiac_plan::Drift::Clean);
        let unclean = unclean.map(|it| {
            let (word, summary) = (it.drift().word(), it.summary());
            format!("{}: {word}, {summary}", code(&it.id))
        });
        [
            format!("### {}\n", self.verdict()),
            section(
                "Someone or something changed these outside the code. The edits keep the cloud's values, so **no plan will show them**. Review them here:",
                accepted.collect(),
            ),
            section("The gates let them pass, with these findings:", advice.collect()),
            section(
                "**Not accepted.** The next apply undoes these, except for what was added:",
                left.collect(),
            ),
            section("With the edits, these stacks are not clean:", unclean.collect()),
            format!("\n{}.\n", self.report.verdict()),
        ]
        .concat()
    }
}

fn section(lead: &str, items: Vec<String>) -> String {
    if items.is_empty() {
        return String::new();
    }
    let more = items.len().checked_sub(LISTED).filter(|more| *more > 0);
    let more = more.map(|more| format!("and {more} more"));
    let items = items.into_iter().take(LISTED).chain(more);
    let list: String = items.map(|item| format!("- {item}\n")).collect();
    format!("\n{lead}\n\n{list}")
}

pub(crate) fn accepted(fixes: &[Fix], scans: &Scans) -> Vec<Accepted> {
    let mut all: Vec<Accepted> = Vec::new();
    for fix in fixes {
        for cause in &fix.causes {
            let edits = fix.edits.iter().zip(&cause.fields);
            all.extend(edits.map(|(edit, field)| Accepted {
                stack: scans[&cause.stack].id.clone(),
                entry: Safe::from_input(&cause.entry),
                field: Safe::from_input(field.join(".")),
                place: place(&edit.slot.span),
                old: edit.old.clone(),
                new: edit.new.clone(),
                may_undo_a_change: !cause.mismatch.was_applied,
            }));
        }
    }
    // One field may fill several attributes.
    all.dedup();
    all.sort_by_key(|it| (!it.may_undo_a_change, it.stack.clone(), it.place.clone()));
    all
}

/// What the gates said of the accepted values in the stack at `at`, none of which blocks.
pub(crate) fn advice(fixes: &[Fix], at: usize) -> Vec<Finding> {
    let mut all = Vec::new();
    for finding in causes_in(fixes, at).flat_map(|it| &it.mismatch.findings) {
        if !all.contains(finding) {
            all.push(finding.clone());
        }
    }
    all
}

fn has_drifted_value(report: &StackReport, change: &Change) -> bool {
    let mut values = report.mismatches.iter();
    values.any(|it| it.is_outside && it.address == change.address)
}

/// A scan marks whole attributes as drift. Once a map's drifted keys are accepted, what remains in it is pending.
pub(crate) fn unmark_accepted(before: &StackReport, after: &mut StackReport) {
    let mut changes = std::mem::take(&mut after.changes);
    for change in &mut changes {
        change.is_outside &= has_drifted_value(after, change) || !has_drifted_value(before, change);
    }
    after.changes = changes;
}

/// The drift in the last scan of the stack at `at`.
pub(crate) fn left_in(scan: &StackReport, at: usize, refused: &Refused) -> Vec<Left> {
    let left = |address: &Safe, attribute: Option<&Safe>, why: &Refusal| {
        let change = scan.changes.iter().find(|it| it.address == *address);
        Left {
            stack: scan.id.clone(),
            label: change.map_or(Safe::from_input(entry_label(address)), |it| {
                it.label.clone()
            }),
            attribute: attribute.cloned(),
            place: change.and_then(|it| it.place.clone()),
            reason: Safe::from_input(why.to_string()),
        }
    };
    // A value that could not be traced may have gone with another's edit.
    let values = refused.iter().filter(|(stack, mismatch, _)| {
        *stack == at && scan.mismatches.iter().any(|it| it.is_same_as(mismatch))
    });
    let values = values.map(|(_, it, why)| left(&it.address, Some(&it.path), why));
    let whole = scan.changes.iter();
    let whole = whole.filter(|it| it.is_outside && !has_drifted_value(scan, it));
    let whole = whole.map(|it| match it.action {
        Action::Create => left(&it.address, None, &Refusal::Deleted),
        _ => left(&it.address, None, &Refusal::NoLiteral),
    });
    values.chain(whole).collect()
}

pub(crate) fn additions_in(scan: &StackReport) -> impl Iterator<Item = Left> {
    scan.additions.iter().map(|it| Left {
        stack: scan.id.clone(),
        label: it.label.clone(),
        attribute: Some(it.what.clone()),
        place: it.place.clone(),
        reason: Safe::from_input(Refusal::Added.to_string()),
    })
}
