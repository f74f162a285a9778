//! What differs between two environments, and whether it may.

mod expected;
mod leaves;

use std::collections::{BTreeMap, BTreeSet};

use leaves::flatten;
use serde::Serialize;
use yiac_config::{Cloud, Usage};

use crate::{Stack, StackGraph};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Parity {
    /// A provider's version, with no reason.
    Forbidden,
    /// Not forbidden, but production may then meet what was never tried.
    Other,
    /// Size, count, names, a network's own addresses, gates, reviewers and accounts.
    Expected,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Difference {
    pub parity: Parity,
    /// The stacks that it holds for, by their own names.
    pub stacks: Vec<String>,
    pub path: String,
    /// In each environment.
    pub values: [Option<String>; 2],
    /// For an input, the entries' fields that take one of `values` whole. Their names may show it to be a secret.
    #[serde(skip)]
    pub fields: BTreeSet<String>,
}

/// Starts the path of a blueprint's input.
const INPUTS: &str = "inputs.";
/// Stands for a whole stack or entry.
const PRESENT: &str = "present";

impl StackGraph {
    pub fn differences(&self, environments: [&str; 2]) -> Vec<Difference> {
        let sides = environments.map(|environment| {
            let units = self
                .stacks
                .iter()
                .filter(|stack| stack.environment() == environment);
            units
                .map(|stack| (stack.id.rsplit('/').next().unwrap_or_default(), stack))
                .collect::<BTreeMap<_, _>>()
        });
        let mut found: BTreeMap<_, (Vec<String>, BTreeSet<String>)> = BTreeMap::new();
        for name in sides
            .iter()
            .flat_map(BTreeMap::keys)
            .collect::<BTreeSet<_>>()
        {
            let stacks = sides.each_ref().map(|side| side.get(name).copied());
            let filled = filled_fields(stacks.into_iter().flatten());
            for (parity, path, values) in compare(stacks) {
                let of_input = values.iter().flatten().filter(|_| path.starts_with(INPUTS));
                let takers: Vec<_> = of_input.filter_map(|it| filled.get(it)).flatten().collect();
                let (names, fields) = found.entry((parity, path, values)).or_default();
                names.push(name.to_string());
                fields.extend(takers.into_iter().cloned());
            }
        }
        let mut all: Vec<_> = found
            .into_iter()
            .map(|((parity, path, values), (stacks, fields))| Difference {
                parity,
                stacks,
                path,
                values,
                fields,
            })
            .collect();
        all.sort();
        all
    }
}

/// The paths of the fields that inputs fill, by the value that they get.
fn filled_fields<'a>(
    stacks: impl Iterator<Item = &'a Stack>,
) -> BTreeMap<String, BTreeSet<String>> {
    let mut fields: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    let from_blueprints = stacks.filter(|stack| stack.usage.is_some());
    for entry in from_blueprints.flat_map(|stack| stack.written.values()) {
        for leaf in leaves::leaves(&entry.body(), "") {
            if !leaf.node.variables().is_empty() {
                fields.entry(leaf.value).or_default().insert(leaf.path);
            }
        }
    }
    fields
}

fn compare(stacks: [Option<&Stack>; 2]) -> Vec<(Parity, String, [Option<String>; 2])> {
    let [Some(a), Some(b)] = stacks else {
        return vec![(
            Parity::Other,
            "stack".into(),
            stacks.map(|stack| stack.map(|_| PRESENT.into())),
        )];
    };
    let mut found = Vec::new();
    let mut add = |sides: [BTreeMap<String, String>; 2], parity: &dyn Fn(&str, &str) -> Parity| {
        for path in sides
            .iter()
            .flat_map(BTreeMap::keys)
            .collect::<BTreeSet<_>>()
        {
            let values = sides.each_ref().map(|side| side.get(path).cloned());
            // Where the two values are judged differently, the stricter verdict holds.
            let strictest = values
                .iter()
                .flatten()
                .map(|value| parity(path, value))
                .min();
            let differing = strictest.filter(|_| values[0] != values[1]);
            found.extend(differing.map(|parity| (parity, path.clone(), values)));
        }
    };
    add([a, b].map(settings), &|_, _| Parity::Expected);
    for (name, first) in a
        .providers
        .0
        .iter()
        .filter(|(_, it)| !it.aliases.is_empty())
    {
        let Some(second) = b.providers.0.get(name).filter(|it| !it.aliases.is_empty()) else {
            continue;
        };
        let mut overrides = [a, b].into_iter().filter_map(|stack| {
            stack
                .resolved
                .as_ref()?
                .settings
                .override_versions
                .get(name)
        });
        let parity = if overrides.any(|it| !it.reason.trim().is_empty()) {
            Parity::Expected
        } else {
            Parity::Forbidden
        };
        add(
            [first, second].map(|it| {
                [(
                    format!("providers.{name}"),
                    format!("{} {}", it.pin.source, it.pin.version),
                )]
                .into()
            }),
            &|_, _| parity,
        );
    }
    let blueprints = [a, b].map(|stack| stack.usage.as_ref());
    let named =
        |usage: Option<&Usage>| usage.map(|it| ("blueprint".to_owned(), it.blueprint.clone()));
    add(
        blueprints.map(|it| named(it).into_iter().collect()),
        &|_, _| Parity::Other,
    );
    let shared = blueprints[0]
        .zip(blueprints[1])
        .filter(|(a, b)| a.blueprint == b.blueprint);
    if let Some((first, second)) = shared {
        let inputs = expected::Inputs::of([a, b]);
        for name in first
            .inputs
            .keys()
            .chain(second.inputs.keys())
            .collect::<BTreeSet<_>>()
        {
            let side = |usage: &Usage| {
                let value = usage.inputs.get(name).into_iter();
                value
                    .flat_map(|it| flatten(it, &format!("{INPUTS}{name}")))
                    .collect()
            };
            add([first, second].map(side), &|path, value| {
                inputs.parity(name, &path[INPUTS.len()..], value)
            });
        }
    }
    for key in a
        .written
        .keys()
        .chain(b.written.keys())
        .collect::<BTreeSet<_>>()
    {
        let (entry, bodies) = (key.to_string(), [a, b].map(|stack| stack.written.get(key)));
        // The inputs say all that differs in what one blueprint makes. But an input that may differ, such as a list of
        // zones, can switch on a firewall's rule.
        let is_lone_rule = match bodies {
            [Some(lone), None] | [None, Some(lone)] => {
                expected::decides_access(&key.kind, &lone.body())
            }
            _ => false,
        };
        if shared.is_some()
            && !is_lone_rule
            && bodies
                .iter()
                .flatten()
                .all(|it| it.span.instance().is_some())
        {
            continue;
        }
        let side = |it: Option<&crate::entry::Entry>| match it {
            Some(it) if bodies.iter().all(Option::is_some) => {
                flatten(&it.body(), &entry).into_iter().collect()
            }
            it => it
                .map(|_| (entry.clone(), PRESENT.into()))
                .into_iter()
                .collect(),
        };
        add(
            bodies.map(side),
            &|path, value| match &path[entry.len()..] {
                "" => Parity::Other,
                inside => expected::of_field(&key.kind, inside, value),
            },
        );
    }
    found
}

fn settings(stack: &Stack) -> BTreeMap<String, String> {
    let Some(resolved) = &stack.resolved else {
        return BTreeMap::new();
    };
    let is_shown = |key: &str| {
        // Variables count where they are used, in an input or an entry.
        !["id", "use", "vars"].contains(&key)
            && Cloud::ALL
                .iter()
                .all(|cloud| cloud.keys().0 != key && cloud.keys().1 != key)
    };
    let written = resolved.written();
    let written = written
        .pairs()
        .iter()
        .filter(|(key, _)| is_shown(key.key()));
    let mut all: BTreeMap<_, _> = written
        .flat_map(|(key, value)| flatten(value, key.key()))
        .collect();
    all.extend(
        resolved
            .providers
            .iter()
            .flat_map(|(name, it)| flatten(&it.arguments.unpack(), &format!("providers.{name}"))),
    );
    let defaults = resolved
        .accounts
        .0
        .iter()
        .filter(|account| account.is_default);
    all.extend(defaults.map(|account| {
        (
            account.cloud().keys().1.to_owned(),
            format!("{} ({})", account.name, account.id),
        )
    }));
    all.extend([
        ("production".into(), resolved.production.to_string()),
        (
            "github_environment".into(),
            resolved.github_environment.clone(),
        ),
    ]);
    all
}
