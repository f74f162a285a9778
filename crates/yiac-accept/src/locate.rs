//! Traces a drifted value from its resource back to the literal in the entry.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use yiac_config::{Kind, Node, Slot, Tag, boolean};
use yiac_plan::{ValueStep, Values};
use yiac_stack::{Wiring, WrittenEntry, is_within};

use crate::refusal::Refusal;

/// One change to a file.
#[derive(Clone)]
pub struct Edit {
    pub slot: Slot,
    /// What the slot holds now, or null if it is new.
    pub old: Value,
    /// Null removes it.
    pub new: Value,
    /// The keys and indexes that lead to it in its entry.
    pub field: Vec<String>,
}

type Located = Result<Vec<Edit>, Refusal>;

/// A value inside an entry.
#[derive(Clone)]
struct Field<'a> {
    node: &'a Node,
    path: Vec<String>,
    is_entry: bool,
}

/// The edits that should give the entry's resource the cloud's value. `path` is the attribute's.
pub fn locate(entry: &WrittenEntry, path: &str, values: &Values) -> Located {
    let is_block = |it: &Value| {
        it.as_array()
            .is_some_and(|all| all.iter().any(Value::is_object))
    };
    if is_block(&values.in_code) || is_block(&values.in_cloud) {
        return Err(Refusal::Blocks);
    }
    let top = Field {
        node: &entry.body,
        path: Vec::new(),
        is_entry: true,
    };
    match &entry.module {
        None => top.follow(&values.steps, values),
        Some(wiring) => through_module(&top, wiring, path, values),
    }
}

/// Goes by what the module's code says, then by the instance's key, then by names.
fn through_module(top: &Field, wiring: &Wiring, path: &str, values: &Values) -> Located {
    let steps = &values.steps[..];
    if let Some((attribute, input)) = wiring.filled.iter().find(|it| is_within(path, &it.0)) {
        let rest = steps.get(attribute.split(['.', '[']).count()..);
        let route = [
            &[ValueStep::Key(input.clone())][..],
            rest.unwrap_or_default(),
        ]
        .concat();
        // The attribute may take one field of the input.
        return match (top.follow(&route, values), top.get(input)) {
            (Err(Refusal::NoLiteral), Some(input)) => input.holding(path, values),
            (found, _) => found,
        };
    }
    let keyed = wiring.instance_key.as_ref().map(|key| {
        let fields = top.children().into_iter();
        fields.filter_map(|it| it.get(key)).collect::<Vec<_>>()
    });
    let is_input = matches!(&steps[0], ValueStep::Key(name) if wiring.inputs.contains(name));
    let shares_input = is_input && steps.len() > 1;
    match keyed.as_deref() {
        Some([instance]) if !shares_input => instance.holding(path, values),
        _ if is_input => top.follow(steps, values),
        _ => top.search(&format!("{path} {}", wiring.resource), values),
    }
}

impl<'a> Field<'a> {
    fn children(&self) -> Vec<Self> {
        let below = |step: String, node| Self {
            node,
            path: [&self.path[..], &[step]].concat(),
            is_entry: false,
        };
        match &self.node.kind {
            Kind::List(items) => {
                let items = items.iter().enumerate();
                items.map(|(at, it)| below(at.to_string(), it)).collect()
            }
            _ => {
                // The default of an object's attribute has the object's own position, and is written nowhere.
                let is_written = |it: &Node| {
                    let (own, around) = (&it.span, &self.node.span);
                    self.is_entry || (own.path(), own.bytes()) != (around.path(), around.bytes())
                };
                let pairs = self.node.pairs().iter();
                let pairs = pairs.filter(|(_, it)| !it.is_null() && is_written(it));
                pairs.map(|(key, it)| below(key.key().into(), it)).collect()
            }
        }
    }

    fn get(&self, key: &str) -> Option<Self> {
        self.children().into_iter().find(|it| it.name() == key)
    }

    fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    fn follow(&self, steps: &[ValueStep], values: &Values) -> Located {
        match (&self.node.kind, steps) {
            (Kind::Tagged(Tag::Json, document), []) => self.in_document(document, values),
            (Kind::Tagged(tag, _), _) => Err(Refusal::Computed(Some(*tag))),
            (Kind::Scalar { .. }, []) if says(self.node, &values.in_code) => {
                self.edit(&values.in_code, &values.in_cloud)
            }
            (Kind::List(_), []) => self.edit_list(values),
            (Kind::Map(_), [ValueStep::Key(key), rest @ ..]) => match self.get(key) {
                Some(field) => field.follow(rest, values),
                None => self.add(steps, values),
            },
            // One block may be written without its list.
            (Kind::Map(_), [ValueStep::Block { at: 0, .. }, rest @ ..]) => {
                self.follow(rest, values)
            }
            (Kind::List(_), [ValueStep::Block { at, fields }, rest @ ..]) => {
                self.block(*at, fields)?.follow(rest, values)
            }
            _ => Err(Refusal::NoLiteral),
        }
    }

    fn in_document(&self, node: &'a Node, values: &Values) -> Located {
        let document = Self {
            node,
            ..self.clone()
        };
        let inside = values.inside_documents().filter(|it| !it.is_empty());
        let inside = inside.ok_or(Refusal::Computed(Some(Tag::Json)))?;
        let edits = inside.iter().map(|it| document.follow(&it.steps, it));
        Ok(edits.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The item that has most of a block's values, or among equals the one at its place.
    fn block(&self, at: usize, fields: &BTreeMap<String, Value>) -> Result<Self, Refusal> {
        let likeness = |(place, item): &(usize, Self)| {
            let is_written = |(name, value): &(&String, &Value)| {
                item.node.get(name).is_some_and(|it| says(it, value))
            };
            (fields.iter().filter(is_written).count(), *place == at)
        };
        let best = self.children().into_iter().enumerate().max_by_key(likeness);
        best.map(|(_, item)| item).ok_or(Refusal::NoLiteral)
    }

    /// Looks in the part of an entry that a resource is made from, under the attribute's name or a similar one.
    fn holding(&self, path: &str, values: &Values) -> Located {
        if !matches!(self.node.kind, Kind::Map(_)) {
            return self.follow(&[], values);
        }
        let own_name = &values.steps[values.steps.len() - 1..];
        self.search(path, values)
            .or_else(|_| self.follow(own_name, values))
    }

    /// The one literal that has the code's value, and whose keys share the most words with `names`.
    fn search(&self, names: &str, values: &Values) -> Located {
        let wanted = words(names);
        let (mut waiting, mut found) = (self.children(), BTreeMap::<_, Vec<_>>::new());
        while let Some(field) = waiting.pop() {
            let keys = field.path[self.path.len()..].join(" ");
            let shared = words(&keys).intersection(&wanted).count();
            if shared > 0
                && let Ok(edits) = field.follow(&[], values)
            {
                found.entry(shared).or_default().push(edits);
            }
            waiting.extend(field.children());
        }
        match found.pop_last() {
            Some((_, mut best)) if best.len() == 1 => Ok(best.remove(0)),
            _ => Err(Refusal::NoLiteral),
        }
    }

    fn edit(&self, old: &Value, new: &Value) -> Located {
        Ok(vec![Edit {
            slot: Slot::of(self.node).ok_or(Refusal::Computed(None))?,
            old: old.clone(),
            new: new.clone(),
            field: self.path.clone(),
        }])
    }

    /// Adds a value that this map leaves to a default.
    fn add(&self, steps: &[ValueStep], values: &Values) -> Located {
        let slot = match self.is_entry {
            true => Slot::of_entry(&self.node.span),
            false => Slot::of(self.node),
        };
        let slot = slot.filter(|_| !values.in_cloud.is_null());
        let (mut slot, mut field) = (slot.ok_or(Refusal::NoLiteral)?, self.path.clone());
        for step in steps {
            let ValueStep::Key(key) = step else {
                return Err(Refusal::NoLiteral);
            };
            slot = slot.below(key);
            field.push(key.clone());
        }
        let (old, new) = (Value::Null, values.in_cloud.clone());
        Ok(vec![Edit {
            slot,
            old,
            new,
            field,
        }])
    }

    /// A list whose order is not the plan's is a set, or a part of the value. It keeps its own order.
    fn edit_list(&self, values: &Values) -> Located {
        let items = |it: &Value| match it {
            Value::Array(items) => items.clone(),
            Value::Null => Vec::new(),
            one => vec![one.clone()],
        };
        let (code, cloud) = (items(&values.in_code), items(&values.in_cloud));
        if code.iter().chain(&cloud).any(Value::is_object) {
            return Err(Refusal::Blocks);
        }
        let only_in = |one: &[Value], other: &[Value]| {
            Vec::from_iter(one.iter().filter(|it| !other.contains(it)).cloned())
        };
        let (gone, new) = (only_in(&code, &cloud), only_in(&cloud, &code));
        let fields = self.children();
        let value_of = |field: &Self| code.iter().find(|it| says(field.node, it)).cloned();
        // One item may be edited alone, even if a variable gives it, or a tag gives its neighbours.
        if let ([gone], [new]) = (&gone[..], &new[..])
            && let Some(field) = fields.iter().find(|it| says(it.node, gone))
        {
            return field.edit(gone, new);
        }
        let written: Option<Vec<_>> = fields.iter().map(value_of).collect();
        let written = written.filter(|written| only_in(&gone, written).is_empty());
        let written = written.ok_or(Refusal::NoLiteral)?;
        let wanted = match written == code {
            true => cloud,
            false => [only_in(&written, &gone), new].concat(),
        };
        self.edit(&written.into(), &wanted.into())
    }
}

/// Whether a scalar is written as this value.
fn says(node: &Node, value: &Value) -> bool {
    node.text().is_some_and(|text| match value {
        Value::String(other) => text == other,
        Value::Number(number) => text.parse().ok() == number.as_f64(),
        Value::Bool(flag) => boolean(text) == Some(*flag),
        _ => false,
    })
}

fn words(names: &str) -> BTreeSet<&str> {
    let all = names.split(|c: char| !c.is_alphabetic());
    all.filter(|word| word.len() > 1).collect()
}
