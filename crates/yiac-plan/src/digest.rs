//! The hash that an approval is bound to, and how two plans differ in what it covers.
//!
//! It covers what the reviewer decided on, and leaves out what merely happened to be in the cloud.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use sha2::{Digest, Sha256};
use yiac_types::PlanDigest;

use crate::{Action, Attribute, Change, Safe, Sensitivity, Shown};

/// Parts of the names of attributes that decide what a delete does, such as `force_destroy` and `skip_final_snapshot`.
const DECIDE_A_DELETE: [&str; 12] = [
    "abandon",
    "archive",
    "delet",
    "destroy",
    "final_",
    "force_",
    "keep_",
    "purge",
    "recovery_window",
    "retain",
    "skip_",
    "triggers",
];

/// What an approval covers of one change.
#[derive(PartialEq, Serialize)]
struct Decision<'a> {
    address: &'a Safe,
    action: Action,
    id: &'a Option<Safe>,
    moved_from: &'a Option<Safe>,
    import_id: &'a Option<Safe>,
    values: Vec<Decided<'a>>,
}

#[derive(PartialEq, Serialize)]
struct Decided<'a> {
    path: &'a str,
    /// `None` where the new value is known only after the apply.
    before: Option<&'a Shown>,
    after: &'a Shown,
    forces_replacement: bool,
    sensitivity: Option<Sensitivity>,
}

impl Change {
    fn decision(&self) -> Decision<'_> {
        let decides_delete = |attribute: &Attribute| {
            let mut names = attribute
                .path
                .split(['.', '['])
                .take(3)
                .filter(|_| !attribute.path.starts_with("tags"));
            names.any(|name| DECIDE_A_DELETE.iter().any(|part| name.contains(part)))
        };
        // With no ID, only its attributes tell which object is deleted.
        let counts = |it: &&Attribute| {
            !it.is_volatile
                && (self.action != Action::Delete || self.id.is_none() || decides_delete(it))
        };
        let values = self.attributes.iter().filter(counts).map(|it| Decided {
            path: it.name(),
            before: Some(&it.before).filter(|_| it.after != Shown::Unknown),
            after: &it.after,
            forces_replacement: it.forces_replacement,
            sensitivity: it.sensitivity,
        });
        let Self {
            address,
            action,
            id,
            moved_from,
            import_id,
            ..
        } = self;
        Decision {
            address,
            action: *action,
            id,
            moved_from,
            import_id,
            values: values.collect(),
        }
    }
}

/// A hash of what the changes do. A secret counts by its path alone.
pub fn digest(changes: &[Change]) -> PlanDigest {
    let decisions: Vec<_> = changes.iter().map(Change::decision).collect();
    PlanDigest::new(hex::encode(Sha256::digest(
        serde_json::to_vec(&decisions).expect("changes are plain data"),
    )))
}

/// How a later plan differs from an earlier one at one address.
pub enum Difference<'a> {
    Gone(&'a Change),
    New(&'a Change),
    Action {
        then: &'a Change,
        now: &'a Change,
    },
    /// It is now to another object, or moves or imports another.
    Object(&'a Change),
    Values {
        now: &'a Change,
        paths: Vec<&'a str>,
    },
}

/// How the plan `now` differs from the plan `then`, in order of address.
pub fn differences<'a>(then: &'a [Change], now: &'a [Change]) -> Vec<Difference<'a>> {
    let by_address = |changes: &'a [Change]| {
        BTreeMap::from_iter(changes.iter().map(|change| (&*change.address, change)))
    };
    let (then, now) = (by_address(then), by_address(now));
    let compare = |address: &&str| match (then.get(address), now.get(address)) {
        (Some(then), Some(now)) => compare(then, now),
        (Some(then), None) => Some(Difference::Gone(then)),
        (None, now) => now.map(|now| Difference::New(now)),
    };
    then.keys()
        .chain(now.keys())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .filter_map(compare)
        .collect()
}

fn compare<'a>(then: &'a Change, now: &'a Change) -> Option<Difference<'a>> {
    let (old, new) = (then.decision(), now.decision());
    if old == new {
        None
    } else if old.action != new.action {
        Some(Difference::Action { then, now })
    } else if (old.id, old.moved_from, old.import_id) != (new.id, new.moved_from, new.import_id) {
        Some(Difference::Object(now))
    } else {
        let by_path = |values: Vec<Decided<'a>>| {
            BTreeMap::from_iter(values.into_iter().map(|it| (it.path, it)))
        };
        let (old, new) = (by_path(old.values), by_path(new.values));
        let paths: BTreeSet<_> = old
            .keys()
            .chain(new.keys())
            .filter(|path| old.get(*path) != new.get(*path))
            .copied()
            .collect();
        Some(Difference::Values {
            now,
            paths: paths.into_iter().collect(),
        })
    }
}

impl std::fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Gone(then) => write!(f, "no longer: {} `{}`", then.verb(), then.label),
            Self::New(now) => write!(f, "now also: {} `{}`", now.verb(), now.label),
            Self::Action { then, now } => write!(
                f,
                "`{}`: was {}, now {}",
                now.label,
                then.verb(),
                now.verb()
            ),
            Self::Object(now) => write!(
                f,
                "`{}` is another object, by its ID, move or import",
                now.label
            ),
            Self::Values { now, paths } => {
                write!(f, "`{}` differs in `{}`", now.label, paths.join("`, `"))
            }
        }
    }
}

/// The item of the `volatile` setting that would leave these paths of a change out of the digest.
pub fn volatile_item(stack: &str, change: &Change, paths: &[&str]) -> String {
    let name = if change.is_output {
        &change.address
    } else {
        &change.label
    };
    let (resource, attributes) = (
        serde_json::json!(format!("{stack}:{name}")),
        serde_json::json!(paths),
    );
    format!(
        "{{resource: {resource}, attributes: {attributes}, reason: WHY, owner: WHO, expires: YYYY-MM-DD}}"
    )
}
