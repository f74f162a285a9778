//! Finds the objects to import, and reads them from the cloud.

pub mod beside;
pub mod managed;
pub mod states;

use yiac_error::Error;
use yiac_exec::TrialKind;
use yiac_plan::Problem;

use crate::object::{Object, Source, Wanted, is_same};
use crate::secrets::OwnSecrets;
use crate::trial::{Attempt, Outcome, Trials};
use crate::write::nodes::text;

/// An object that could not be read, and why.
pub type Unread = (Wanted, Problem);

/// Reads each object by the first of its IDs that finds it. All that are left are tried in one plan.
pub async fn read(
    trials: &mut Trials<'_>,
    wanted: Vec<Wanted>,
) -> Result<(Vec<Object>, Vec<Unread>), Error> {
    let mut results: Vec<Option<Result<Object, Box<Problem>>>> =
        wanted.iter().map(|_| None).collect();
    for turn in 0.. {
        let is_open =
            |&at: &usize| !matches!(results[at], Some(Ok(_))) && turn < wanted[at].ids.len();
        let open = Vec::from_iter((0..wanted.len()).filter(is_open));
        if open.is_empty() {
            break;
        }
        let attempts = open.iter().map(|&at| Attempt {
            heading: format!("resource.{}", wanted[at].kind),
            fields: vec![("import_id".to_owned(), text(&wanted[at].ids[turn]))],
            name: wanted[at].name(),
        });
        let attempts = Vec::from_iter(attempts);
        let (outcomes, others) = trials.run(&attempts, TrialKind::Read).await?;
        for change in outcomes.iter().flat_map(|it| &it.changes) {
            let (kind, change) = (
                change["type"].as_str().unwrap_or_default(),
                &change["change"],
            );
            trials
                .known
                .learn(kind, &change["before"], &change["before_sensitive"]);
        }
        for (at, outcome) in open.into_iter().zip(outcomes) {
            let result = judge(&wanted[at], &wanted[at].ids[turn], outcome, &others);
            if result.is_ok() || results[at].is_none() {
                results[at] = Some(result);
            }
        }
    }
    let (mut objects, mut unread) = (Vec::new(), Vec::new());
    for (wanted, result) in wanted.into_iter().zip(results) {
        match result {
            Some(Ok(object)) => objects.push(object),
            Some(Err(problem)) => unread.push((wanted, *problem)),
            None => unread.push((wanted, Problem::new("it has no ID to import", ""))),
        }
    }
    Ok((objects, unread))
}

/// `others` are the problems that name no entry, as a provider's own often do not.
fn judge(
    wanted: &Wanted,
    id: &str,
    outcome: Outcome,
    others: &[Problem],
) -> Result<Object, Box<Problem>> {
    let read = outcome
        .changes
        .iter()
        .find(|it| it["change"]["before"].is_object());
    let Some(resource) = read else {
        let about = |word: &str| {
            let mentions = |it: &&Problem| it.message.contains(word) || it.detail.contains(word);
            others.iter().find(mentions)
        };
        let problem = outcome
            .problems
            .first()
            .or(about(id))
            .or(about(&wanted.kind));
        let problem = problem.or(others.first().filter(|_| others.len() == 1));
        return Err(Box::new(match problem {
            Some(it) if it.message.contains("non-existent remote object") => Problem::new(
                format!("the cloud has no `{}` with the ID `{id}`", wanted.kind),
                "Check the ID, and the account and region of the stack.",
            ),
            Some(other) => other.clone(),
            None => Problem::new(format!("its provider cannot read the ID `{id}`"), ""),
        }));
    };
    let values = resource["change"]["before"].clone();
    let mut secrets = OwnSecrets::of(resource);
    if let Source::State {
        values: stored,
        marks,
        ..
    } = &wanted.source
    {
        if stored["arn"].is_string() && !is_same(stored, &values) {
            return Err(Box::new(Problem::new(
                format!("`{id}` is another object here than in its state"),
                "Check the account and region of the stack.",
            )));
        }
        // Only the state knows what its code made from a secret. The cloud may have a newer value there.
        secrets.add_marked(stored, marks);
        secrets.add_marked(&values, marks);
    }
    Ok(Object {
        wanted: wanted.clone(),
        id: id.to_owned(),
        secrets,
        values,
    })
}
