//! What differs between two environments, and whether it may.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use yiac_config::{Cloud, Kind, Node};

use crate::{Stack, StackGraph};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Parity {
    /// A provider's version, with no reason.
    Forbidden,
    /// Not forbidden, but production may then meet what was never tried.
    Other,
    /// Size, count, names, addresses, gates, reviewers and accounts.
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
}

const EXPECTED_WORDS: &str = "account address capacity cidr count cpu days gb instance location max memory min name \
    prefixes region replicas replication retention size sku space subscription tags tier zone zones";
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
        let mut found: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for name in sides
            .iter()
            .flat_map(BTreeMap::keys)
            .collect::<BTreeSet<_>>()
        {
            for difference in compare(sides.each_ref().map(|side| side.get(name).copied())) {
                found.entry(difference).or_default().push(name.to_string());
            }
        }
        let mut all: Vec<_> = found
            .into_iter()
            .map(|((parity, path, values), stacks)| Difference {
                parity,
                stacks,
                path,
                values,
            })
            .collect();
        all.sort();
        all
    }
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
    let mut add = |sides: [BTreeMap<String, String>; 2], parity: &dyn Fn(&str) -> Parity| {
        for path in sides
            .iter()
            .flat_map(BTreeMap::keys)
            .collect::<BTreeSet<_>>()
        {
            let values = sides.each_ref().map(|side| side.get(path).cloned());
            found.extend((values[0] != values[1]).then(|| (parity(path), path.clone(), values)));
        }
    };
    add([a, b].map(settings), &|_| Parity::Expected);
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
            &|_| parity,
        );
    }
    for key in a
        .written
        .keys()
        .chain(b.written.keys())
        .collect::<BTreeSet<_>>()
    {
        let (entry, bodies) = (key.to_string(), [a, b].map(|stack| stack.written.get(key)));
        let side = |it: Option<&crate::entry::Entry>| match it {
            Some(it) if bodies.iter().all(Option::is_some) => {
                flatten(&it.body(), &entry).into_iter().collect()
            }
            it => it
                .map(|_| (entry.clone(), PRESENT.into()))
                .into_iter()
                .collect(),
        };
        add(bodies.map(side), &|path| {
            let mut words = path[entry.len()..].split(['.', '_', '[']);
            if words.any(|word| EXPECTED_WORDS.split(' ').any(|it| it == word)) {
                Parity::Expected
            } else {
                Parity::Other
            }
        });
    }
    found
}

fn settings(stack: &Stack) -> BTreeMap<String, String> {
    let Some(resolved) = &stack.resolved else {
        return BTreeMap::new();
    };
    let is_shown = |key: &str| {
        key != "id"
            && Cloud::ALL
                .iter()
                .all(|cloud| cloud.keys().0 != key && cloud.keys().1 != key)
    };
    let written = resolved
        .written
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
            .flat_map(|(name, it)| flatten(&it.arguments, &format!("providers.{name}"))),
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

/// Each value below `node`, by its path. A list of plain values is one value.
fn flatten(node: &Node, path: &str) -> Vec<(String, String)> {
    match &node.kind {
        Kind::Null => Vec::new(),
        Kind::Scalar { text, .. } => vec![(path.to_owned(), text.clone())],
        Kind::List(items) if items.iter().all(|item| item.text().is_some()) => {
            vec![(
                path.to_owned(),
                format!(
                    "[{}]",
                    items.iter().map(Node::key).collect::<Vec<_>>().join(", ")
                ),
            )]
        }
        Kind::List(items) => items
            .iter()
            .enumerate()
            .flat_map(|(at, item)| flatten(item, &format!("{path}[{at}]")))
            .collect(),
        Kind::Map(pairs) => pairs
            .iter()
            .flat_map(|(key, value)| flatten(value, &format!("{path}.{}", key.key())))
            .collect(),
        Kind::Tagged(tag, inner) => flatten(inner, path)
            .into_iter()
            .map(|(path, value)| {
                (
                    path,
                    format!("!{} {value}", format!("{tag:?}").to_lowercase()),
                )
            })
            .collect(),
    }
}
