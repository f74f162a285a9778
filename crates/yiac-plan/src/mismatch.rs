//! The values in which the cloud and the code differ, whole and unescaped, for `drift --accept`.
//!
//! A value leaves this module only if redaction would hide no part of it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::diff::extend;
use crate::redact::classify::{self, Context, Marks, NULL, Val, data};
use crate::{Finding, Plan, Redactor, Safe};

/// Attributes in which a provider repeats `tags` or `labels`, together with its own defaults.
const MIRRORS: [&str; 3] = ["tags_all", "effective_labels", "terraform_labels"];

#[derive(Debug, Clone, PartialEq)]
pub struct Mismatch {
    pub address: Safe,
    /// Such as `rule[0].port`.
    pub path: Safe,
    /// Whether the refresh found this very value altered.
    pub is_outside: bool,
    /// Whether the state had the code's value. If not, the code's may be a change that was never applied.
    pub was_applied: bool,
    /// `None` if either value may be a secret.
    pub values: Option<Values>,
    /// What the gates say of its resource, as the cloud has it.
    pub findings: Vec<Finding>,
}

/// Null stands for a value that is not set.
#[derive(Debug, Clone, PartialEq)]
pub struct Values {
    pub steps: Vec<ValueStep>,
    pub in_code: Value,
    pub in_cloud: Value,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ValueStep {
    Key(String),
    /// One of a list of blocks. A set keeps no order, so the code's values in the block tell which it is.
    Block {
        at: usize,
        fields: BTreeMap<String, Value>,
    },
}

impl Mismatch {
    /// Whether `other`, from another plan, is about the same value in the cloud. Blocks may have changed places.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let facts = |it: &Self| {
            let is_index = |part: &&str| part.parse::<usize>().is_ok();
            let parts = it.path.split(['[', ']']).filter(|part| !is_index(part));
            let in_cloud = it.values.as_ref().map(|it| it.in_cloud.clone());
            (parts.collect::<String>(), in_cloud)
        };
        self.address == other.address && facts(self) == facts(other)
    }
}

impl Values {
    /// The differences inside two JSON documents. `None` if either value is something else, or may hold a secret.
    pub fn inside_documents(&self) -> Option<Vec<Self>> {
        let parse = |it: &Value| serde_json::from_str::<Value>(it.as_str()?).ok();
        let (code, cloud) = (parse(&self.in_code)?, parse(&self.in_cloud)?);
        let mut comparer = Comparer {
            redactor: &Redactor::default(),
            address: Safe::default(),
            found: Vec::new(),
        };
        let sides = [&cloud, &code].map(classify::unmarked);
        comparer.compare([&sides[0], &sides[1]], &code, Trail::default());
        comparer.found.into_iter().map(|it| it.values).collect()
    }
}

/// Whether `value` would be taken for a secret under this name.
pub fn is_named_like_a_secret(name: &str, value: &Value) -> bool {
    let pair = json!({ name: value });
    clear(&classify::unmarked(&pair), &Redactor::default()).is_none()
}

impl Plan {
    /// Every known value that an update or a replacement would change.
    pub fn mismatches(&self) -> Vec<Mismatch> {
        let all = |name: &str| self.unredacted[name].as_array().into_iter().flatten();
        let stored: HashMap<_, _> = all("resource_drift")
            .map(|it| (it["address"].as_str(), &it["change"]["before"]))
            .collect();
        let mut found = Vec::new();
        for resource in all("resource_changes").filter(|it| it["mode"] == "managed") {
            let (change, context) = (&resource["change"], Context::of_resource(resource));
            let (before, after) = (&change["before"], &change["after"]);
            if before.is_null() || after.is_null() || before == after {
                continue;
            }
            let marks = Marks {
                sensitive: &change["after_sensitive"],
                unknown: &change["after_unknown"],
            };
            let code = data(after, marks, context);
            let cloud = data(before, Marks::of(&change["before_sensitive"]), context);
            let address = resource["address"].as_str();
            let mut comparer = Comparer {
                redactor: &self.redactor,
                address: self.redactor.address(address.unwrap_or_default()),
                found: Vec::new(),
            };
            let state = stored.get(&address).copied().unwrap_or(before);
            comparer.compare([&cloud, &code], state, Trail::default());
            found.append(&mut comparer.found);
        }
        found
    }
}

struct Comparer<'a> {
    redactor: &'a Redactor,
    address: Safe,
    found: Vec<Mismatch>,
}

/// The way from a resource down to one of its values.
#[derive(Clone, Default)]
struct Trail {
    steps: Vec<ValueStep>,
    path: String,
    /// Whether a key on the way, which only the cloud has, may be a secret.
    has_secret_key: bool,
    /// Whether the refresh found something around the value as the state had it.
    is_unaltered: bool,
}

impl Comparer<'_> {
    fn compare(&mut self, [cloud, code]: [&Val; 2], state: &Value, mut trail: Trail) {
        let (in_cloud, in_code) = (cloud.raw(), code.raw());
        if *code == Val::Unknown || is_alike(&in_cloud, &in_code) {
            return;
        }
        trail.is_unaltered |= is_alike(state, &in_cloud);
        let is_map = |it: &Val| matches!(it, Val::Map(_) | Val::Scalar(Value::Null));
        let has_blocks = |items: &[Val]| items.iter().all(|it| matches!(it, Val::Map(_)));
        match (cloud, code) {
            _ if is_map(cloud) && is_map(code) => self.compare_maps([cloud, code], state, &trail),
            (Val::List(old), Val::List(new))
                if old.len() == new.len() && has_blocks(old) && has_blocks(new) =>
            {
                self.compare_blocks([old, new], state, &trail)
            }
            _ => {
                let mut is_unknown = false;
                code.each_leaf(&mut |leaf| is_unknown |= *leaf == Val::Unknown);
                let sides = clear(code, self.redactor).zip(clear(cloud, self.redactor));
                let sides = sides.filter(|_| !trail.has_secret_key);
                self.found.extend((!is_unknown).then(|| Mismatch {
                    address: self.address.clone(),
                    path: self.redactor.text(&trail.path),
                    is_outside: !trail.is_unaltered,
                    was_applied: is_alike(state, &in_code),
                    values: sides.map(|(in_code, in_cloud)| Values {
                        steps: trail.steps,
                        in_code,
                        in_cloud,
                    }),
                    findings: Vec::new(),
                }));
            }
        }
    }

    fn compare_maps(&mut self, [cloud, code]: [&Val; 2], state: &Value, trail: &Trail) {
        let keys = [cloud, code].into_iter().flat_map(|side| match side {
            Val::Map(fields) => fields.keys().copied().collect(),
            _ => Vec::new(),
        });
        let absent = &Val::Scalar(&NULL);
        for key in BTreeSet::from_iter(keys) {
            if trail.steps.is_empty() && MIRRORS.contains(&key) {
                continue;
            }
            let mut below = trail.clone();
            below.steps.push(ValueStep::Key(key.to_owned()));
            below.path = extend(&trail.path, &key.into());
            below.has_secret_key |= code.get(key).is_none() && *self.redactor.text(key) != *key;
            let sides = [cloud, code].map(|side| side.get(key).unwrap_or(absent));
            self.compare(sides, &state[key], below);
        }
    }

    /// Compares each of the code's blocks with the cloud's that is most like it.
    fn compare_blocks(&mut self, [cloud, code]: [&[Val]; 2], state: &Value, trail: &Trail) {
        let stored = state.as_array().map_or(&[][..], Vec::as_slice);
        let [in_cloud, in_code] = [cloud, code].map(|it| Vec::from_iter(it.iter().map(Val::raw)));
        let in_state = BTreeMap::from_iter(pair_up(&in_code, stored));
        for (at, other) in pair_up(&in_code, &in_cloud) {
            let Val::Map(fields) = &code[at] else {
                continue;
            };
            let known = fields.iter().filter_map(|(name, field)| {
                let value = clear(field, self.redactor).filter(|it| !it.is_null())?;
                Some((name.to_string(), value))
            });
            let mut below = trail.clone();
            let fields = known.collect();
            below.steps.push(ValueStep::Block { at, fields });
            below.path = extend(&trail.path, &at.into());
            below.is_unaltered |= stored.contains(&in_cloud[other]);
            let state = in_state.get(&at).map_or(&NULL, |it| &stored[*it]);
            self.compare([&cloud[other], &code[at]], state, below);
        }
    }
}

/// Pairs the places of two lists' blocks, the most alike first.
fn pair_up(left: &[Value], right: &[Value]) -> Vec<(usize, usize)> {
    let distance = |(a, b): (usize, usize)| {
        let fields = left[a].as_object().into_iter().flatten();
        let differing = fields.filter(|(name, it)| !is_alike(it, &right[b][*name]));
        (differing.count(), a.abs_diff(b))
    };
    let all = (0..left.len()).flat_map(|a| (0..right.len()).map(move |b| (a, b)));
    let mut pairs = Vec::from_iter(all);
    pairs.sort_by_cached_key(|pair| distance(*pair));
    let (mut lefts, mut rights) = (BTreeSet::new(), BTreeSet::new());
    pairs.retain(|(a, b)| !rights.contains(b) && lefts.insert(*a) && rights.insert(*b));
    pairs.sort_unstable();
    pairs
}

/// A provider may give an empty value for one that is not set.
fn is_alike(a: &Value, b: &Value) -> bool {
    a == b || (crate::drift::is_empty(a) && crate::drift::is_empty(b))
}

/// The value itself, unless some part of it is a secret, known or guessed, or a copy of one.
fn clear(value: &Val, redactor: &Redactor) -> Option<Value> {
    let mut is_clear = true;
    value.each_leaf(&mut |leaf| {
        is_clear &= match leaf {
            Val::Scalar(Value::String(text)) => *redactor.text(text) == **text,
            other => matches!(other, Val::Scalar(_) | Val::Unknown),
        }
    });
    Some(value.raw()).filter(|raw| is_clear && redactor.json(value) == *raw)
}
