//! Finds the entry that an ID stands for, so that a name or a `!ref` can take the ID's place.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};
use yiac_config::{Link, Node, Shape, Tag};

use super::nodes::{list, quoted, tagged, text};
use crate::fit::code::Code;
use crate::values::{fields, is_distinct_id, items, last_word};

/// The attributes and outputs by which other objects name one, the best first.
const IDENTIFIERS: [&str; 9] = [
    "id",
    "arn",
    "url",
    "self_link",
    "name",
    "dns_name",
    "invoke_arn",
    "address",
    "repository_url",
];

/// An entry that others may refer to.
pub struct Referent {
    /// The last part of its stack's ID, if that is another stack.
    pub stack: Option<String>,
    /// As a reference spells it.
    pub entry: String,
    /// Its module and its label, if it calls a module.
    pub module: Option<(String, String)>,
    /// The type of its main resource.
    pub kind: String,
    /// Its outputs or its attributes.
    pub values: Map<String, Value>,
}

#[derive(Default)]
pub struct Links {
    pub referents: Vec<Referent>,
    /// The places of the referents that each one reads so far.
    reads: BTreeMap<usize, BTreeSet<usize>>,
}

/// The entry whose input is being named.
#[derive(Clone, Copy)]
struct Reader {
    at: usize,
    /// Whether its main resource is made from that input.
    is_main: bool,
}

/// What an argument such as `target_bucket` or `role_names` names.
fn subject(argument: &str) -> &str {
    let mut words = argument
        .rsplit(['_', '-'])
        .map(|it| it.strip_suffix('s').unwrap_or(it));
    words
        .find(|it| !["id", "arn", "url", "name"].contains(it))
        .unwrap_or_default()
}

impl Referent {
    fn identifiers(&self) -> impl Iterator<Item = (&str, &str)> {
        let others = self.values.keys().map(String::as_str);
        let others = others.filter(|it| self.module.is_some() && it.ends_with("_arn"));
        let all = IDENTIFIERS.into_iter().chain(others);
        let all = all.filter_map(|name| Some((name, self.values.get(name)?.as_str()?)));
        all.filter(|(_, value)| !value.is_empty() && !self.borrows(value))
    }

    /// Whether the ID is that of the object that it is attached to, as a queue's policy has the queue's.
    fn borrows(&self, id: &str) -> bool {
        let is_owner = |name: &str| {
            self.kind.contains(&format!("_{}_", subject(name)))
                && subject(name) != last_word(&self.kind)
        };
        self.module.is_none()
            && self
                .values
                .iter()
                .any(|(name, value)| value == id && is_owner(name))
    }

    fn prefix(&self) -> String {
        self.stack
            .as_ref()
            .map(|it| format!("{it}:"))
            .unwrap_or_default()
    }
}

impl Links {
    /// Notes that one entry reads another, unless that would close a circle.
    fn join(&mut self, from: usize, to: usize) -> bool {
        let (mut seen, mut pending) = (BTreeSet::from([to]), vec![to]);
        while let Some(next) = pending.pop() {
            pending.extend(
                self.reads
                    .get(&next)
                    .into_iter()
                    .flatten()
                    .filter(|&&it| seen.insert(it)),
            );
        }
        !seen.contains(&from) && {
            self.reads.entry(from).or_default().insert(to);
            true
        }
    }

    /// The tag that gives `written`, for the entry at `from`, in an argument of this name.
    pub fn reference(&mut self, from: usize, argument: &str, written: &str) -> Option<Node> {
        let is_distinct = is_distinct_id(written) || written.ends_with(".amazonaws.com");
        let mut found = Vec::new();
        for (at, referent) in self.referents.iter().enumerate() {
            if !is_distinct && subject(argument) != last_word(&referent.kind) {
                continue;
            }
            for (name, value) in referent.identifiers() {
                let is_part =
                    |rest: &&str| value.starts_with("arn:") && rest.starts_with(['/', ':']);
                let rest = written
                    .strip_prefix(value)
                    .filter(|it| it.is_empty() || is_part(it));
                // A name such as `main` may be given to groups of several kinds.
                let tail = referent
                    .kind
                    .rsplit('_')
                    .take(2)
                    .all(|word| argument.contains(word));
                let rank = (
                    rest.map(str::len),
                    !tail,
                    referent.kind.len(),
                    !argument.trim_end_matches('s').ends_with(name),
                    name != "arn",
                );
                found.extend(rest.map(|rest| (rank, at, name, rest)));
            }
        }
        found.sort_by_key(|it| it.0);
        let &(rank, to, name, rest) = found.first()?;
        if found.iter().any(|it| it.0 == rank && it.1 != to) {
            return None;
        }
        let referent = &self.referents[to];
        let reference = tagged(
            Tag::Ref,
            quoted(&format!("{}{}.{name}", referent.prefix(), referent.entry)),
        );
        self.join(from, to).then(|| match rest {
            "" => reference,
            _ => tagged(Tag::Join, list([reference, text(rest)])),
        })
    }

    /// A module's inputs with name fields wherever they can stand. Adds those fields to `named`.
    pub fn inputs_with_names(
        &mut self,
        at: usize,
        inputs: &Value,
        code: &Code,
        named: &mut BTreeSet<String>,
    ) -> Value {
        let mut written = Map::new();
        for (input, value) in fields(inputs) {
            let from = Reader {
                at,
                is_main: code.main_reads(input),
            };
            let alone = Value::from_iter([(input.as_str(), value.clone())]);
            let alone = self.with_names(from, &alone, &code.loaded.shape, named);
            written.extend(fields(&alone).map(|(name, it)| (name.clone(), it.clone())));
        }
        written.into()
    }

    fn with_names(
        &mut self,
        from: Reader,
        value: &Value,
        shape: &Shape,
        named: &mut BTreeSet<String>,
    ) -> Value {
        let all = match shape {
            Shape::Object(all) if value.is_object() => all,
            Shape::List(item) => {
                return items(value)
                    .iter()
                    .map(|it| self.with_names(from, it, item, named))
                    .collect();
            }
            Shape::Map(item) => {
                return fields(value)
                    .map(|(key, it)| (key.clone(), self.with_names(from, it, item, named)))
                    .collect();
            }
            _ => return value.clone(),
        };
        let mut written = Map::new();
        for (input, given) in fields(value) {
            let mut ways = all
                .iter()
                .filter(|(_, it)| it.fills.as_ref() == Some(input));
            match ways.find_map(|(field, it)| Some((field, self.names(from, given, &it.shape)?))) {
                Some((field, names)) => {
                    named.insert(field.clone());
                    written.insert(field.clone(), names);
                }
                None => {
                    let shape = all.get(input).map_or(&Shape::Any, |it| &it.shape);
                    written.insert(input.clone(), self.with_names(from, given, shape, named));
                }
            }
        }
        written.into()
    }

    /// `None` unless all of the value can be named.
    fn names(&mut self, from: Reader, value: &Value, shape: &Shape) -> Option<Value> {
        match shape {
            Shape::Name(link) => self.name(from, value, link).map(Value::from),
            Shape::List(item) => items(value)
                .iter()
                .map(|it| self.names(from, it, item))
                .collect(),
            Shape::Map(item) => fields(value)
                .map(|(key, it)| Some((key.clone(), self.names(from, it, item)?)))
                .collect(),
            _ => None,
        }
    }

    fn name(&mut self, from: Reader, value: &Value, link: &Link) -> Option<String> {
        let is_linked = |it: &Referent| {
            it.module
                .as_ref()
                .is_some_and(|(module, _)| link.module.contains(module))
        };
        let gives = |it: &Referent| {
            it.values
                .get(&link.output)
                .is_some_and(|it| is_same_output(value, it))
        };
        let to = self
            .referents
            .iter()
            .position(|it| is_linked(it) && gives(it))?;
        let (referent, (module, label)) =
            (&self.referents[to], self.referents[to].module.as_ref()?);
        let namesakes = self
            .referents
            .iter()
            .filter(|it| is_linked(it) && it.module.as_ref().is_some_and(|it| it.1 == *label));
        let name = match namesakes.count() {
            1 => label.clone(),
            _ => format!("{}{module}.{label}", referent.prefix()),
        };
        // Two security groups may name each other, since their rules are resources of their own.
        let is_peer =
            !from.is_main && to != from.at && self.referents[from.at].kind == referent.kind;
        (is_peer || self.join(from.at, to)).then_some(name)
    }
}

/// In an output such as `{name, id}`, the name only labels the ID.
fn is_same_output(given: &Value, output: &Value) -> bool {
    let has_id = given["id"].is_string() || given["arn"].is_string();
    let is_same =
        |(name, value): (&String, &Value)| output[name] == *value || (has_id && name == "name");
    given == output
        || (given.is_object() && fields(given).count() > 0 && fields(given).all(is_same))
}
