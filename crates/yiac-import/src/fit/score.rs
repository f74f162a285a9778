//! Holds what a module would make, for some inputs, against the objects that it should take.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::code::{Code, kind_of};
use super::distance::{Meter, Miss, pair};
use super::evaluate::Scope;
use super::{Instance, Member};
use crate::values::fields;

/// The cost of an instance that no object stands for.
pub const CREATED: usize = 5;

#[derive(Default)]
pub struct Score<'c> {
    pub cost: usize,
    pub instances: Vec<Instance>,
    /// Each with the words of the code that decides it.
    pub misses: Vec<(&'c BTreeSet<String>, Miss)>,
}

/// `members` starts with the main object. Misses are noted only if they are wanted, which takes longer.
pub fn score<'c>(
    code: &'c Code,
    members: &[&Member],
    given: &Value,
    notes_misses: bool,
) -> Score<'c> {
    let inputs = code.complete(given);
    let others = Vec::from_iter(
        members[1..]
            .iter()
            .map(|it| (it.object.kind(), &it.object.values)),
    );
    let scope = Scope::new(code, &inputs, &members[0].object.values, &others);
    let mut groups: BTreeMap<_, (Vec<Instance>, Vec<&Member>)> = BTreeMap::new();
    for (address, body) in &code.resources {
        let instances = scope
            .instances(body)
            .into_iter()
            .map(|(key, arguments)| Instance {
                resource: address.clone(),
                key,
                arguments,
                object: None,
            });
        let group = groups
            .entry((address != code.main, kind_of(address)))
            .or_default();
        group.0.extend(instances);
    }
    for (at, &member) in members.iter().enumerate() {
        groups
            .entry((at > 0, member.object.kind()))
            .or_default()
            .1
            .push(member);
    }
    let mut score = Score::default();
    for ((_, kind), (mut instances, members)) in groups {
        let partners = pair(instances.len(), members.len(), |from, to| {
            Score::default().add(code, &instances[from].arguments, members[to], false)
        });
        let mut is_uneven = false;
        for (member, partner) in members.into_iter().zip(partners) {
            let Some(from) = partner else {
                score.add(code, &Value::Null, member, notes_misses);
                (score.cost, is_uneven) = (score.cost + CREATED, true);
                continue;
            };
            score.add(code, &instances[from].arguments, member, notes_misses);
            instances[from].object = Some(member.at);
        }
        let created = instances.iter().filter(|it| it.object.is_none()).count();
        score.cost += CREATED * created;
        if let Some(words) = code.words(kind, "").filter(|_| is_uneven || created > 0) {
            score.misses.push((
                words,
                Miss {
                    got: Value::Null,
                    wanted: Value::Null,
                },
            ));
        }
        score.instances.extend(instances);
    }
    score
}

impl<'c> Score<'c> {
    /// Adds the distance of one instance from its object, and gives the total.
    fn add(
        &mut self,
        code: &'c Code,
        arguments: &Value,
        member: &Member,
        notes_misses: bool,
    ) -> usize {
        let Member {
            object, written, ..
        } = member;
        for name in BTreeSet::from_iter(fields(arguments).chain(fields(written)).map(|it| it.0)) {
            // Only the provider keeps such a setting. A `recovery_window_in_days` that the cloud does not tell is not zero.
            if object.values[name].is_null()
                && (arguments[name].is_number() || arguments[name].is_boolean())
            {
                continue;
            }
            let mut meter = Meter(notes_misses.then(Vec::new));
            self.cost += meter.distance(&arguments[name], &object.values[name], &written[name]);
            if let Some(misses) = meter.0.filter(|it| !it.is_empty())
                && let Some(words) = code.words(object.kind(), name)
            {
                self.misses.extend(misses.into_iter().map(|it| (words, it)));
            }
        }
        self.cost
    }
}
