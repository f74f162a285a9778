//! Turns a scan's drifted values into fixes, and refuses those whose literal must not be edited.

use std::collections::BTreeMap;

use yiac_exec::Session;
use yiac_plan::{Mismatch, StackReport, Status, is_named_like_a_secret};

use crate::files::Links;
use crate::locate::{Edit, locate};
use crate::refusal::Refusal;

/// Each stack's scan, by its place in the graph.
pub type Scans = BTreeMap<usize, StackReport>;

/// The drifted values that are not accepted, each with its stack's place.
pub type Refused = Vec<(usize, Mismatch, Refusal)>;

/// Edits that stand or fall together, and the drift that they should end.
pub struct Fix {
    pub edits: Vec<Edit>,
    pub causes: Vec<Cause>,
}

pub struct Cause {
    pub stack: usize,
    pub entry: String,
    /// The paths in the entry that the edits change.
    pub fields: Vec<Vec<String>>,
    pub mismatch: Mismatch,
}

impl Fix {
    pub fn refuse(self, why: &Refusal, refused: &mut Refused) {
        let causes = self.causes.into_iter();
        refused.extend(causes.map(|it| (it.stack, it.mismatch, why.clone())));
    }

    fn has_edits(&self, edits: &[Edit]) -> bool {
        let is_same = |(a, b): (&Edit, &Edit)| a.slot == b.slot && a.new == b.new;
        self.edits.len() == edits.len() && self.edits.iter().zip(edits).all(is_same)
    }

    fn contradicts(&self, other: &Self) -> bool {
        let clashes = |a: &Edit| {
            other
                .edits
                .iter()
                .any(|b| a.slot == b.slot && a.new != b.new)
        };
        self.edits.iter().any(clashes)
    }
}

pub fn gather(session: &Session, scans: &Scans) -> (Vec<Fix>, Refused) {
    let (mut fixes, mut refused) = (Vec::<Fix>::new(), Refused::new());
    let links = Links::of(session.consumer);
    for (&stack, scan) in scans.iter().filter(|(_, it)| it.status == Status::Changes) {
        for mismatch in scan.mismatches.iter().filter(|it| it.is_outside).cloned() {
            let (entry, edits) = match edits_for(session, &links, stack, &mismatch) {
                Ok(found) => found,
                Err(why) => {
                    refused.push((stack, mismatch, why));
                    continue;
                }
            };
            let cause = Cause {
                stack,
                entry,
                fields: edits.iter().map(|it| it.field.clone()).collect(),
                mismatch,
            };
            match fixes.iter_mut().find(|fix| fix.has_edits(&edits)) {
                Some(fix) => fix.causes.push(cause),
                None => fixes.push(Fix {
                    edits,
                    causes: vec![cause],
                }),
            }
        }
    }
    let is_disputed = |fix| fixes.iter().any(|other| other.contradicts(fix));
    let disputed: Vec<_> = fixes.iter().map(is_disputed).collect();
    let mut agreed = Vec::new();
    for (fix, is_disputed) in fixes.into_iter().zip(disputed) {
        match is_disputed {
            true => fix.refuse(&Refusal::Disagrees, &mut refused),
            false => agreed.push(fix),
        }
    }
    (agreed, refused)
}

/// The name of the value's entry, and the edits.
fn edits_for(
    session: &Session,
    links: &Links,
    at: usize,
    mismatch: &Mismatch,
) -> Result<(String, Vec<Edit>), Refusal> {
    let (consumer, stack) = (session.consumer, &session.consumer.graph.stacks[at]);
    if stack.source.existing().is_some() {
        return Err(Refusal::OwnCode);
    }
    let values = mismatch.values.as_ref().ok_or(Refusal::Secret)?;
    if let Some(finding) = mismatch.findings.iter().find(|it| it.blocking) {
        return Err(Refusal::Blocked(Box::new(finding.clone())));
    }
    let entry = consumer.graph.written_entry(at, &mismatch.address);
    let entry = entry.ok_or(Refusal::NoLiteral)?;
    let edits = locate(&entry, &mismatch.path, values)?;
    let is_common_tag = |field: &[String]| match (field, &stack.resolved) {
        ([name, key], Some(resolved)) if name == "tags" || name == "labels" => {
            resolved.settings.common_tags.contains_key(key)
        }
        _ => false,
    };
    for edit in &edits {
        let (span, key) = (&edit.slot.span, edit.slot.key());
        let own_folder = format!("environments/{}/", stack.environment());
        let is_committed = || {
            let question = ["status", "--porcelain", "--ignored", "--", span.path()];
            let answer = consumer.git(session.host).run(&question);
            answer.is_ok_and(|it| it.is_empty())
        };
        let was_renamed = edit.field.last().is_some_and(|it| it != key);
        return Err(if was_renamed && is_named_like_a_secret(key, &edit.new) {
            Refusal::Secret
        } else if edit.old.is_null() && is_common_tag(&edit.field) {
            Refusal::CommonTag
        } else if !span.path().starts_with(&own_folder) {
            Refusal::OutsideEnvironment(span.to_string())
        } else if links.involve(span.path()) {
            Refusal::Linked(span.path().to_owned())
        } else if !mismatch.was_applied && !is_committed() {
            Refusal::Uncommitted
        } else {
            continue;
        });
    }
    Ok((entry.name, edits))
}
