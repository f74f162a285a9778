//! Tries fixes on files that are not written yet: first by loading them, and then by planning.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use yiac_config::{Kind, Node, one_line};
use yiac_error::Error;
use yiac_exec::{Session, Target};
use yiac_plan::{Change, Drift, Mismatch, Safe, StackReport, plural};
use yiac_repo::Consumer;
use yiac_stack::{Stack, entry_name};
use yiac_types::Fingerprint;

use crate::files::Files;
use crate::fix::{Cause, Fix, Refused, Scans};
use crate::refusal::Refusal;

/// The fixes that hold, and what they lead to.
#[derive(Default)]
pub struct Tried {
    pub fixes: Vec<Fix>,
    pub files: Files,
    /// Of the stacks that the fixes change.
    pub scans: Scans,
}

struct Trial<'a, 's> {
    session: &'a Session<'s>,
    before: &'a Scans,
    /// Every stack's, with no edit.
    fingerprints: Vec<Option<Fingerprint>>,
    /// A stack is planned once for each version of its code.
    planned: RefCell<HashMap<(usize, Option<Fingerprint>), StackReport>>,
}

/// Why some fixes fail together.
struct Objection {
    why: Refusal,
    /// The entry whose edits are at fault, if that is known. It saves plans.
    entry: Option<String>,
}

impl From<Refusal> for Objection {
    fn from(why: Refusal) -> Self {
        Self { why, entry: None }
    }
}

pub async fn run(
    session: &Session<'_>,
    before: &Scans,
    fixes: Vec<Fix>,
    refused: &mut Refused,
) -> Tried {
    if fixes.is_empty() {
        return Tried::default();
    }
    let graph = &session.consumer.graph;
    let trial = Trial {
        session,
        before,
        fingerprints: (0..graph.stacks.len())
            .map(|at| graph.fingerprint(at))
            .collect(),
        planned: RefCell::default(),
    };
    let (fixes, _) = sift(fixes, refused, async |some| {
        Ok(trial.load(some).map(drop)?)
    })
    .await;
    let (fixes, proof) = sift(fixes, refused, async |some| trial.plan(some).await).await;
    let (files, scans) = proof.unwrap_or_default();
    Tried {
        fixes,
        files,
        scans,
    }
}

/// The fixes that pass `check` together, and its answer for them. A group that fails is tried again in two parts.
async fn sift<T>(
    fixes: Vec<Fix>,
    refused: &mut Refused,
    check: impl AsyncFn(&[Fix]) -> Result<T, Objection>,
) -> (Vec<Fix>, Option<T>) {
    let (mut kept, mut answer, mut groups) = (Vec::<Fix>::new(), None, vec![fixes]);
    while let Some(group) = groups.pop().filter(|_| !yiac_engine::is_interrupted()) {
        let proven = kept.len();
        kept.extend(group);
        match check(&kept).await {
            Ok(new) => answer = Some(new),
            Err(Objection { why, entry }) => {
                let mut group = kept.split_off(proven);
                let is_suspect = |fix: &Fix| {
                    fix.causes
                        .iter()
                        .any(|it| Some(&it.entry) == entry.as_ref())
                };
                group.sort_by_key(is_suspect);
                let others = group.partition_point(|fix| !is_suspect(fix));
                let cut = Some(others).filter(|it| (1..group.len()).contains(it));
                if group.len() > 1 {
                    groups.extend([group.split_off(cut.unwrap_or(group.len() / 2)), group]);
                } else if let Some(fix) = group.pop() {
                    fix.refuse(&why, refused);
                }
            }
        }
    }
    (kept, answer)
}

pub fn causes_in(fixes: &[Fix], stack: usize) -> impl Iterator<Item = &Cause> + Clone {
    let all = fixes.iter().flat_map(|fix| &fix.causes);
    all.filter(move |cause| cause.stack == stack)
}

fn stacks_of(fixes: &[Fix]) -> BTreeSet<usize> {
    let all = fixes.iter().flat_map(|fix| &fix.causes);
    all.map(|cause| cause.stack).collect()
}

impl Trial<'_, '_> {
    /// The edited repository, if it loads and differs only in the fields that drifted.
    fn load(&self, fixes: &[Fix]) -> Result<(Files, Consumer), Refusal> {
        let (today, host) = (self.session.consumer, self.session.host);
        let breaks = |error: Error| Refusal::Breaks(error.summary());
        let files = Files::with(fixes).ok_or(Refusal::Layout)?;
        let edited = today.with_edits(&files.as_edits(), host).map_err(breaks)?;
        let (old, new) = (&today.graph.stacks, &edited.graph.stacks);
        if !old.iter().map(|it| &it.id).eq(new.iter().map(|it| &it.id)) {
            return Err(Refusal::AlsoFeeds("the list of stacks".into()));
        }
        let own = stacks_of(fixes);
        edited.check(&Vec::from_iter(own.clone())).map_err(breaks)?;
        for (at, (old, new)) in old.iter().zip(new).enumerate() {
            if let Some(setting) = changed_setting(old, new) {
                return Err(Refusal::AlsoFeeds(format!("`{setting}` of `{}`", old.id)));
            }
            if edited.graph.fingerprint(at) == self.fingerprints[at] {
                continue;
            }
            let has_drifted = |entry: &str, path: &[String]| {
                let causes = causes_in(fixes, at).filter(|it| it.entry == entry);
                causes
                    .flat_map(|it| &it.fields)
                    .any(|it| path.starts_with(it))
            };
            let (was, is) = (leaves(old), leaves(new));
            let mut differing = was.symmetric_difference(&is);
            match differing.find(|(entry, path, _)| !has_drifted(entry, path)) {
                Some((entry, path, _)) => {
                    let other = format!("`{}` of `{entry}` in `{}`", path.join("."), old.id);
                    return Err(Refusal::AlsoFeeds(other));
                }
                None if !own.contains(&at) => {
                    return Err(Refusal::AlsoFeeds(format!("`{}`", old.id)));
                }
                None => {}
            }
        }
        Ok((files, edited))
    }

    /// The scans of the edited stacks, if each drifted value is gone from them and its entry has no new change.
    async fn plan(&self, fixes: &[Fix]) -> Result<(Files, Scans), Objection> {
        let (files, edited) = self.load(fixes)?;
        let session = self.session.on(&edited);
        let scan = async |at: usize| {
            let version = (at, edited.graph.fingerprint(at));
            if let Some(known) = self.planned.borrow().get(&version) {
                return (at, known.clone());
            }
            let target = Target::new(&edited, at);
            let count = plural(causes_in(fixes, at).count(), "value");
            session.say(target.id(), &format!("trying the edits of {count}"));
            let report = session.scan_values(target).await;
            self.planned.borrow_mut().insert(version, report.clone());
            (at, report)
        };
        let scans = Scans::from_iter(session.each(stacks_of(fixes), scan).await);
        for (at, after) in &scans {
            judge(causes_in(fixes, *at), &self.before[at], after)?;
        }
        Ok((files, scans))
    }
}

fn judge<'a>(
    causes: impl Iterator<Item = &'a Cause> + Clone,
    before: &StackReport,
    after: &StackReport,
) -> Result<(), Objection> {
    if after.drift() == Drift::Failed || after.digest.is_none() {
        let error = after.errors.first().map(|it| it.message.clone());
        let error = error.unwrap_or(Safe::literal("it has no whole plan"));
        return Err(Refusal::Breaks(error).into());
    }
    let blame = |address: &str, why| {
        let entry = entry_name(address).map(|(name, _)| name);
        Err(Objection { why, entry })
    };
    let has = |report: &StackReport, one: &Mismatch| {
        report.mismatches.iter().any(|it| it.is_same_as(one))
    };
    if let Some(cause) = causes.clone().find(|it| has(after, &it.mismatch)) {
        return blame(&cause.mismatch.address, Refusal::NotCured);
    }
    // Another entry that reads the value through `!ref` is meant to follow it.
    let is_edited = |address: &str| {
        entry_name(address).is_some_and(|(name, _)| causes.clone().any(|it| it.entry == name))
    };
    let mut values = after.mismatches.iter();
    let new_value = values.find(|it| is_edited(&it.address) && !has(before, it));
    let is_new = |change: &&Change| {
        let is_known = before.changes.iter().any(|it| it.address == change.address);
        let has_values = after
            .mismatches
            .iter()
            .any(|it| it.address == change.address);
        is_edited(&change.address) && !is_known && !has_values
    };
    match (new_value, after.changes.iter().find(is_new)) {
        (Some(value), _) => {
            let label = yiac_exec::entry_label(&value.address);
            let other = format!("`{}` of `{label}`", value.path);
            blame(&value.address, Refusal::SideEffect(other))
        }
        (None, Some(change)) => blame(
            &change.address,
            Refusal::SideEffect(format!("`{}`", change.label)),
        ),
        (None, None) => Ok(()),
    }
}

/// The first of the settings that take variables in which two versions of a stack differ.
fn changed_setting(old: &Stack, new: &Stack) -> Option<&'static str> {
    let (old, new) = (
        &old.resolved.as_ref()?.settings,
        &new.resolved.as_ref()?.settings,
    );
    let settings = [
        ("after", old.after != new.after),
        ("common_tags", old.common_tags != new.common_tags),
        ("providers", old.providers != new.providers),
        ("runner", old.runner != new.runner),
    ];
    settings.into_iter().find(|it| it.1).map(|it| it.0)
}

/// Each value in a stack's entries: the entry, the path in it, and the value as YAML.
fn leaves(stack: &Stack) -> BTreeSet<(String, Vec<String>, String)> {
    fn collect(node: &Node, path: Vec<String>, found: &mut BTreeMap<Vec<String>, String>) {
        let below = |step: String| [&path[..], &[step]].concat();
        match &node.kind {
            Kind::Null => {}
            Kind::Scalar { .. } => drop(found.insert(path, one_line(node))),
            Kind::Tagged(_, inner) => collect(inner, path, found),
            Kind::List(items) => {
                for (at, item) in items.iter().enumerate() {
                    collect(item, below(at.to_string()), found);
                }
            }
            Kind::Map(pairs) => {
                for (key, value) in pairs {
                    collect(value, below(key.key().to_owned()), found);
                }
            }
        }
    }
    let mut all = BTreeSet::new();
    for (entry, body) in stack.entry_bodies() {
        // An entry that comes or goes counts even if it has no fields.
        let mut found = BTreeMap::from([(vec!["name".to_owned()], String::new())]);
        collect(&body, Vec::new(), &mut found);
        all.extend(
            found
                .into_iter()
                .map(|(path, it)| (entry.clone(), path, it)),
        );
    }
    all
}
