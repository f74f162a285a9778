//! Has the engine plan entries that are in no file, against an empty state.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use yiac_config::{Diagnostic, Node};
use yiac_error::Error;
use yiac_exec::{Target, TrialKind};
use yiac_plan::{Problem, Safe};
use yiac_repo::store::stored_schemas;
use yiac_repo::{Consumer, Edit, Edits};

use crate::Import;
use crate::object::Object;
use crate::secrets::{KnownSecrets, redactor};
use crate::write::nodes::{map, text, yaml};

/// Starts the label of each entry under trial.
const PREFIX: &str = "yiac-trial-";

/// An entry to try.
pub struct Attempt {
    /// Its type, with `resource.` if it is no module.
    pub heading: String,
    pub fields: Vec<(String, Node)>,
    /// What messages call it.
    pub name: String,
}

/// What became of one entry. With no change and no problem, another entry's mistake stopped the plan.
#[derive(Default)]
pub struct Outcome {
    /// Its items of the plan's `resource_changes`.
    pub changes: Vec<Value>,
    pub problems: Vec<Problem>,
}

pub struct Trials<'a> {
    import: &'a Import<'a>,
    pub known: KnownSecrets,
    /// What no message may show.
    pub hidden: BTreeSet<String>,
    /// The schema's block for each type that was read.
    pub schemas: RefCell<BTreeMap<String, Value>>,
}

fn label(at: usize) -> String {
    format!("{PREFIX}{at:05}")
}

impl<'a> Trials<'a> {
    pub fn new(import: &'a Import<'a>, known: KnownSecrets) -> Self {
        Self {
            import,
            hidden: known.all().cloned().collect(),
            known,
            schemas: RefCell::default(),
        }
    }

    /// See [`KnownSecrets::trace`].
    pub fn trace_secrets(&mut self, objects: &mut [Object]) -> Vec<Option<Problem>> {
        let exposed = self.known.trace(objects);
        let own = objects.iter().flat_map(|it| it.secrets.all());
        self.hidden.extend(self.known.all().chain(own).cloned());
        exposed
    }

    /// A mistake in an entry may quote it, and entries under trial hold their secrets as text.
    fn redacted(&self, error: &Error) -> Vec<Problem> {
        let redactor = redactor(&self.hidden);
        let redact = |it: Problem| Problem {
            message: redactor.text(&it.message),
            help: redactor.text(&it.help),
            ..it
        };
        error.problems().into_iter().map(redact).collect()
    }

    /// Gives an outcome for each attempt, and the problems that concern none of them.
    pub async fn run(
        &self,
        attempts: &[Attempt],
        kind: TrialKind,
    ) -> Result<(Vec<Outcome>, Vec<Problem>), Error> {
        let mut outcomes = Vec::from_iter(attempts.iter().map(|_| Outcome::default()));
        let Some((consumer, at)) = self.load(attempts, &mut outcomes, kind).await? else {
            return Ok((outcomes, Vec::new()));
        };
        let session = self.import.session(&consumer, self.import.host);
        let session = session.with_secrets(self.hidden.iter().cloned());
        let target = Target::new(&consumer, at);
        let trial = session.trial(&target, PREFIX, kind).await;
        let trial = trial.map_err(|failure| match Error::from(failure) {
            Error::Input(all) if all.iter().any(|it| owner(it.span.path()).is_some()) => {
                Error::Failed(self.redacted(&Error::Input(all)))
            }
            other => other,
        })?;
        for change in trial.changes {
            let address = change["address"].as_str().unwrap_or_default();
            if let Some(outcome) = owner(address).and_then(|at| outcomes.get_mut(at)) {
                outcome.changes.push(change);
            }
        }
        for problem in &trial.problems {
            tracing::debug!("a trial met: {}", sentence(problem));
        }
        let others = trial.problems.into_iter();
        let others = others.filter_map(|it| blame(it, attempts, &mut outcomes));
        let others = others.collect();
        Ok((outcomes, others))
    }

    /// The consumer with those of the attempts that load. `None` if none does.
    async fn load(
        &self,
        attempts: &[Attempt],
        outcomes: &mut [Outcome],
        kind: TrialKind,
    ) -> Result<Option<(Consumer, usize)>, Error> {
        let host = self.import.host;
        loop {
            let sound = (0..attempts.len()).filter(|&at| outcomes[at].problems.is_empty());
            let sound = Vec::from_iter(sound);
            if sound.is_empty() {
                return Ok(None);
            }
            let edits = sound.iter().map(|&at| self.file(at, &attempts[at]));
            let consumer =
                (self.import.consumer).with_unchecked_edits(&Edits::from_iter(edits), host)?;
            let at = self.import.find_stack(&consumer)?;
            let (ours, others): (Vec<Diagnostic>, _) = (consumer.graph.errors_for(&[at]))
                .into_iter()
                .partition(|it| owner(it.span.path()).is_some());
            Error::unless_empty(others)?;
            if !ours.is_empty() {
                for problem in self.redacted(&Error::Input(ours)) {
                    blame(problem, attempts, outcomes);
                }
            }
            if kind == TrialKind::Read {
                self.learn_schemas(&consumer, at, attempts, outcomes)
                    .await?;
            }
            if sound.iter().all(|&at| outcomes[at].problems.is_empty()) {
                return Ok(Some((consumer, at)));
            }
        }
    }

    fn file(&self, at: usize, attempt: &Attempt) -> (String, Edit) {
        let account = (self.import.account).map(|it| ("account".to_owned(), text(it)));
        let fields = map(attempt.fields.iter().cloned().chain(account));
        let section = (attempt.heading.clone(), map([(label(at), fields)]));
        let path = format!("environments/{}/{}.yaml", self.import.stack, label(at));
        (path, Edit::Write(yaml([section]).into_bytes()))
    }

    async fn learn_schemas(
        &self,
        consumer: &Consumer,
        at: usize,
        attempts: &[Attempt],
        outcomes: &mut [Outcome],
    ) -> Result<(), Error> {
        let session = self.import.session(consumer, self.import.host);
        session.toolchain().fetch_schemas(consumer, &[at]).await?;
        let stored = stored_schemas(consumer, &[at], self.import.host);
        let mut known = self.schemas.borrow_mut();
        for (attempt, outcome) in attempts.iter().zip(outcomes) {
            let kind = attempt.heading.trim_start_matches("resource.");
            if known.contains_key(kind) || !outcome.problems.is_empty() {
                continue;
            }
            match stored.0.values().find_map(|it| it.resource_block(kind)) {
                Some(block) => _ = known.insert(kind.to_owned(), block),
                None => outcome.problems.push(Problem::new(
                    format!("`{kind}` is neither a module nor a type of a pinned provider"),
                    "Check its spelling; `yiac modules` lists the modules.",
                )),
            }
        }
        Ok(())
    }
}

/// The place of the attempt whose label is in a text.
fn owner(text: &str) -> Option<usize> {
    text.split_once(PREFIX)?.1.get(..5)?.parse().ok()
}

/// Adds a problem to the outcome of the attempt that it is about, or else gives it back.
fn blame(problem: Problem, attempts: &[Attempt], outcomes: &mut [Outcome]) -> Option<Problem> {
    let file = problem.place.as_ref().map_or("", |it| &it.file);
    let places = [file, &problem.message, &problem.detail];
    let found = places.into_iter().find_map(owner);
    let Some(at) = found.filter(|&at| at < attempts.len()) else {
        return Some(problem);
    };
    let Attempt { heading, name, .. } = &attempts[at];
    let reword = |text: &str| {
        let bare = heading.trim_start_matches("resource.");
        let text = text.replace(&format!(" (`{heading}.{}`)", label(at)), "");
        let text = text.replace(&format!("{heading}.{}", label(at)), name);
        Safe::from_input(text.replace(&format!("{bare}.{}", label(at)), name))
    };
    outcomes[at].problems.push(Problem {
        message: reword(&problem.message),
        detail: reword(&problem.detail),
        help: problem.help,
        ..Problem::default()
    });
    None
}

/// A problem on one line.
pub fn sentence(problem: &Problem) -> String {
    let detail = problem.detail.split(". ").next().unwrap_or_default();
    let parts = [&*problem.message, detail].into_iter();
    let joined = Vec::from_iter(parts.filter(|it| !it.is_empty())).join(": ");
    Vec::from_iter(joined.split_whitespace()).join(" ")
}
