//! Changes a module's inputs one at a time, and keeps each change that brings it closer to the objects.

use std::cell::Cell;
use std::collections::BTreeSet;

use serde_json::Value;
use yiac_config::Shape;

use super::code::{Code, kind_of};
use super::guesses::Clues;
use super::inputs::{BLANK, Place, Step, blank, has_blank};
use super::score::{CREATED, Score, score};
use super::{Fit, Member};
use crate::values::{fields, free_name, is_document, items, slug, text_of, texts};

/// How many sets of inputs one search may try. It then gives the best so far.
const MAX_TRIES: usize = 30_000;

struct Search<'a> {
    code: &'a Code<'a>,
    /// The main object, and the others that the module takes so far.
    members: Vec<&'a Member<'a>>,
    barred: &'a BTreeSet<String>,
    inputs: Value,
    cost: usize,
    tries: Cell<usize>,
}

/// Whether a whole JSON document may be an input's value. It comes last, since a module's own terms read better.
#[derive(Clone, Copy, PartialEq)]
enum Documents {
    Untried,
    Tried,
}

/// `others` are the objects that the module may take beside `main`, and `barred` the inputs that keep their defaults.
/// Fails with the required inputs that cannot be found.
pub fn fit(
    code: &Code,
    main: &Member,
    others: &[&Member],
    barred: &BTreeSet<String>,
) -> Result<Fit, Vec<String>> {
    let label = main.object.wanted.label();
    let mut search = Search {
        code,
        members: vec![main],
        barred,
        inputs: Value::Null,
        cost: 0,
        tries: Cell::new(0),
    };
    let top = Place::top(&code.inputs);
    let mut first = blank(&code.inputs);
    // An input usually goes to the argument of its name.
    for (name, value) in first.as_object_mut().into_iter().flatten() {
        if *value == BLANK && main.written[name].is_string() {
            value.clone_from(&main.written[name]);
        }
    }
    search.adopt(first);
    search.improve(&top, Documents::Untried);
    if search.inputs["name"] == BLANK {
        let mut named = search.inputs.clone();
        named["name"] = label.into();
        search.adopt(named);
    }
    search.improve(&top, Documents::Tried);
    let mut waiting = others.to_vec();
    // An object may belong to another that the module takes only later.
    for _ in 0..2 {
        waiting.retain(|other| !search.take(other, &top));
    }
    search.prune(&top);
    let untold = fields(&search.inputs).filter(|it| has_blank(it.1));
    let untold = Vec::from_iter(untold.map(|it| it.0.clone()));
    let instances = search.score(&search.inputs, false).instances;
    let has_main = instances
        .first()
        .is_some_and(|it| it.object == Some(main.at));
    let inputs = search.inputs;
    match untold.is_empty() && has_main {
        true => Ok(Fit { inputs, instances }),
        false => Err(untold),
    }
}

impl<'a> Search<'a> {
    fn score(&self, inputs: &Value, notes_misses: bool) -> Score<'a> {
        self.tries.set(self.tries.get() + 1);
        score(self.code, &self.members, inputs, notes_misses)
    }

    fn adopt(&mut self, inputs: Value) {
        self.cost = self.score(&inputs, false).cost;
        self.inputs = inputs;
    }

    /// Takes one more object, if the module can make it as it is, or makes one like it in any case.
    fn take(&mut self, other: &'a Member<'a>, top: &Place<'a>) -> bool {
        let (object, kind) = (other.object, other.object.kind());
        let is_linked = |it: &&Member| it.object.points_at(object) || object.points_at(it.object);
        let is_linked = self.members.iter().any(is_linked);
        let instances = self.score(&self.inputs, false).instances;
        let is_made = instances
            .iter()
            .any(|it| it.object.is_none() && kind_of(&it.resource) == kind);
        if !is_linked && !is_made {
            return false;
        }
        let (inputs, cost) = (self.inputs.clone(), self.cost);
        self.members.push(other);
        self.adopt(inputs.clone());
        self.improve(top, Documents::Tried);
        let is_taken = match is_linked {
            true => is_made || self.cost <= cost,
            // Only its name ties it to the module, so all of it must be as the module makes it.
            false => self.cost + CREATED <= cost && self.inputs["name"] == inputs["name"],
        };
        if !is_taken {
            self.members.pop();
            (self.inputs, self.cost) = (inputs, cost);
        }
        is_taken
    }

    /// Tries every place within one, until no change helps.
    fn improve(&mut self, within: &Place<'a>, documents: Documents) {
        loop {
            let cost = self.cost;
            let mut places = within.open(&self.code.complete(&self.inputs));
            places.retain(|it| it.names().next().is_none_or(|it| !self.barred.contains(it)));
            let (single, several): (Vec<_>, Vec<_>) = places.iter().partition(|it| it.is_single());
            let mut score = self.score(&self.inputs, true);
            for place in single {
                if let Some(best) = self.best(place, &score, documents) {
                    (self.cost, self.inputs) = best;
                    score = self.score(&self.inputs, true);
                }
            }
            // Several lists may add to one argument, and a wrong one would stand in the right one's way.
            while let Some(best) = (several
                .iter()
                .filter_map(|it| self.best(it, &score, documents)))
            .min_by_key(|it| it.0)
            {
                (self.cost, self.inputs) = best;
                score = self.score(&self.inputs, true);
            }
            for place in several {
                while !self.clues(&score, place).misses.is_empty() && self.grow(place, documents) {
                    score = self.score(&self.inputs, true);
                }
            }
            if self.cost == cost {
                return;
            }
        }
    }

    fn clues<'s>(&'s self, score: &'s Score, place: &Place) -> Clues<'s> {
        let ends = [place.names().next(), place.names().next_back()];
        let reads = |words: &BTreeSet<String>| ends.iter().flatten().all(|it| words.contains(*it));
        let related = || score.misses.iter().filter(|it| reads(it.0));
        let mut sets = Vec::from_iter(related().map(|it| it.0));
        sets.dedup_by(|a, b| std::ptr::eq(*a, *b));
        Clues {
            misses: related().map(|it| &it.1).collect(),
            words: sets.into_iter().flatten().map(String::as_str).collect(),
            members: &self.members,
        }
    }

    /// The cost and the inputs with the best of the values that suggest themselves for a place, if that is a gain.
    fn best(&self, place: &Place, score: &Score, documents: Documents) -> Option<(usize, Value)> {
        let clues = self.clues(score, place);
        if clues.misses.is_empty() || self.tries.get() > MAX_TRIES {
            return None;
        }
        let mut values = clues.values(place);
        if matches!(place.shape, Shape::Text)
            && !values.is_empty()
            && *place.get(&self.inputs) != BLANK
        {
            let blanked = self.score(&place.with(&self.inputs, Some(BLANK.into())), true);
            values.extend(
                self.clues(&blanked, place)
                    .fragments()
                    .into_iter()
                    .map(Value::from),
            );
        }
        values.retain(|it| documents == Documents::Tried || !is_document(it));
        let tried = values.into_iter().map(|value| {
            let inputs = place.with(&self.inputs, Some(value));
            (self.score(&inputs, false).cost, inputs)
        });
        tried.min_by_key(|it| it.0).filter(|it| it.0 < self.cost)
    }

    /// Adds an item to a list or a map, or gives an optional object, and fills it in. Says whether that was a gain.
    fn grow(&mut self, place: &Place<'a>, documents: Documents) -> bool {
        let (inputs, cost) = (self.inputs.clone(), self.cost);
        let given = place.get(&inputs);
        let item = match place.shape {
            _ if self.tries.get() > MAX_TRIES => return false,
            Shape::Object(_) if given.is_null() => place.clone(),
            Shape::List(item) => place.below(Step::Index(items(given).len()), item, true),
            Shape::Map(item) if given.get(BLANK).is_none() => {
                place.below(Step::Key(BLANK.to_owned()), item, true)
            }
            _ => return false,
        };
        self.adopt(item.with(&inputs, Some(blank(item.shape))));
        self.improve(&item, documents);
        self.name_item(place, &item);
        let is_gain = self.cost < cost && !has_blank(place.get(&self.inputs));
        if !is_gain {
            (self.inputs, self.cost) = (inputs, cost);
        }
        is_gain
    }

    /// Gives a new item its key, and its `name` if nothing has. One that reaches no resource is made up from the item.
    fn name_item(&mut self, collection: &Place, item: &Place) {
        let mut value = item.get(&self.inputs).clone();
        let said = texts(&value)
            .into_iter()
            .filter(|it| *it != BLANK && !is_document(&(*it).into()));
        let said = said.filter(|it| {
            !self
                .members
                .iter()
                .any(|member| member.object.secrets.has_part(it))
        });
        let last_parts = said.map(|it| match it {
            "0.0.0.0/0" | "::/0" => "anywhere".to_owned(),
            _ => slug(it.rsplit(':').next().unwrap_or(it)),
        });
        let made_up =
            (text_of(&value["port"]).into_iter().chain(last_parts)).find(|it| !it.is_empty());
        let siblings = collection.get(&self.inputs);
        let is_taken = |name: &str| {
            siblings.get(name).is_some() || items(siblings).iter().any(|it| it["name"] == name)
        };
        let made_up = free_name(made_up.as_deref().unwrap_or("main"), '-', is_taken);
        if value["name"] == BLANK {
            value["name"] = made_up.as_str().into();
        }
        if !matches!(collection.shape, Shape::Map(_)) {
            return self.adopt(item.with(&self.inputs, Some(value)));
        }
        let score = self.score(&self.inputs, true);
        let clues = self.clues(&score, collection);
        let wanted_keys = clues
            .misses
            .iter()
            .flat_map(|it| it.wanted.as_object())
            .flat_map(|it| it.keys());
        let keys = std::iter::once(made_up)
            .chain(clues.fragments())
            .chain(wanted_keys.cloned());
        let without = item.with(&self.inputs, None);
        let tried = keys.filter(|key| siblings.get(key).is_none()).map(|key| {
            let inputs = collection
                .below(Step::Key(key), item.shape, true)
                .with(&without, Some(value.clone()));
            (self.score(&inputs, false).cost, inputs)
        });
        if let Some((cost, inputs)) = tried.min_by_key(|it| it.0) {
            (self.inputs, self.cost) = (inputs, cost);
        }
    }

    /// Removes each value that makes no difference.
    fn prune(&mut self, within: &Place) {
        for place in within.given(&self.inputs).iter().rev() {
            self.prune(place);
            if !place.is_required {
                let inputs = place.with(&self.inputs, None);
                let cost = self.score(&inputs, false).cost;
                if cost <= self.cost {
                    (self.inputs, self.cost) = (inputs, cost);
                }
            }
        }
    }
}
