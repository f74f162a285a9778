//! Plans each object's `resource.` entry and its module's entry side by side, until no plan has more to teach.

use std::collections::BTreeSet;

use serde_json::Value;
use yiac_config::Node;
use yiac_error::Error;
use yiac_exec::TrialKind;
use yiac_plan::Problem;

use crate::Codes;
use crate::choose::Form;
use crate::fit::code::{Code, kind_of};
use crate::fit::{Fit, Member, search};
use crate::object::{Object, Source};
use crate::plain::Draft;
use crate::plain::spelling::Spelling;
use crate::trial::{Attempt, Outcome, Trials};
use crate::values::fields;
use crate::write::nodes::{self, Json, map, text};

/// Most objects need two. Each level of nested blocks, and each refusal by a provider, may take another.
const MAX_ROUNDS: usize = 12;

/// What the last plan said of an entry.
pub enum Verdict {
    Untried,
    /// Its items of `resource_changes`.
    Planned(Vec<Value>),
    Refused(Problem),
}

/// The ways to write one object.
pub struct Options<'a> {
    pub draft: Draft,
    pub verdict: Verdict,
    /// Whether the draft has learned from a plan.
    has_learned: bool,
    pub module: Option<ModuleOption<'a>>,
}

pub struct ModuleOption<'a> {
    pub code: &'a Code<'a>,
    /// Or else the required inputs that the search did not find.
    pub fit: Result<Fit, Vec<String>>,
    /// The inputs that the module has refused.
    barred: BTreeSet<String>,
    pub spelling: Spelling,
    pub verdict: Verdict,
    /// Whether the drafts that it goes by have changed since the search.
    is_stale: bool,
}

impl<'a> Options<'a> {
    pub fn new(object: &Object, all: &[Object], trials: &Trials, codes: &'a Codes<'a>) -> Self {
        let schemas = trials.schemas.borrow();
        let module = object.wanted.module.as_deref().and_then(|it| codes.get(it));
        let asked_for = all
            .iter()
            .filter(|it| !matches!(it.wanted.source, Source::Beside(_)));
        Self {
            draft: Draft::new(&schemas[object.kind()], object, &Vec::from_iter(asked_for)),
            verdict: Verdict::Untried,
            has_learned: false,
            module: module.map(|code| ModuleOption {
                code,
                fit: Err(Vec::new()),
                barred: BTreeSet::new(),
                spelling: Spelling::Opened,
                verdict: Verdict::Untried,
                is_stale: true,
            }),
        }
    }

    /// Says whether the draft changed.
    fn take(&mut self, object: &Object, outcome: Outcome) -> bool {
        let Outcome {
            changes,
            mut problems,
        } = outcome;
        let has_changed = match (changes.first(), problems.is_empty()) {
            (None, true) => return false,
            (_, false) => self.draft.repair(object, &problems),
            (Some(planned), true) => self.draft.learn(&planned["change"]),
        };
        self.has_learned |= problems.is_empty();
        self.verdict = match problems.is_empty() {
            _ if has_changed => Verdict::Untried,
            true => Verdict::Planned(changes),
            false => Verdict::Refused(problems.remove(0)),
        };
        has_changed
    }
}

impl ModuleOption<'_> {
    fn take(&mut self, outcome: Outcome) {
        let Outcome { changes, problems } = outcome;
        match problems.into_iter().next() {
            Some(problem) => {
                self.bar_inputs(&problem);
                self.verdict = Verdict::Refused(problem);
            }
            None if self.spelling.learn(changes.iter().map(|it| &it["change"])) => {}
            None if !changes.is_empty() => self.verdict = Verdict::Planned(changes),
            None => {}
        }
    }

    /// The search knows nothing of a module's validations. Without the inputs that one names, the rest may still fit.
    fn bar_inputs(&mut self, problem: &Problem) {
        let given = self.fit.iter().flat_map(|fit| fields(&fit.inputs));
        for (input, _) in given {
            if problem.detail.contains(&format!("`{input}`")) && !self.code.requires(input) {
                self.is_stale |= self.barred.insert(input.clone());
            }
        }
    }

    fn attempt(&self, objects: &[Object], at: usize) -> Option<Attempt> {
        let fit = self
            .fit
            .as_ref()
            .ok()
            .filter(|_| matches!(self.verdict, Verdict::Untried))?;
        let ids = fit
            .instances
            .iter()
            .filter_map(|it| Some((it.address(), text(&objects[it.object?].id))));
        let name = format!("{}.{}", self.code.name, objects[at].wanted.label());
        Some(attempt(
            self.code.name.to_owned(),
            name,
            &fit.inputs,
            self.spelling.json(),
            map(ids),
        ))
    }
}

fn attempt(heading: String, name: String, values: &Value, json: Json, import_id: Node) -> Attempt {
    let mut fields = nodes::fields(values, json, &mut |_, _| None);
    fields.push(("import_id".to_owned(), import_id));
    Attempt {
        heading,
        fields,
        name,
    }
}

pub async fn settle(
    trials: &Trials<'_>,
    objects: &[Object],
    options: &mut [Options<'_>],
) -> Result<(), Error> {
    for _ in 0..MAX_ROUNDS {
        fit_modules(objects, options);
        let untried =
            (0..objects.len()).filter(|&at| matches!(options[at].verdict, Verdict::Untried));
        let untried = Vec::from_iter(untried);
        let plain = untried.iter().map(|&at| {
            let (object, form) = (&objects[at], Form::Plain(&options[at].draft));
            let heading = format!("resource.{}", object.kind());
            attempt(
                heading,
                object.wanted.name(),
                &form.values(object),
                form.json(),
                text(&object.id),
            )
        });
        let modules = (0..objects.len())
            .filter_map(|at| Some((at, options[at].module.as_ref()?.attempt(objects, at)?)));
        let (callers, modules): (Vec<_>, Vec<_>) = modules.unzip();
        let attempts = Vec::from_iter(plain.chain(modules));
        if attempts.is_empty() {
            return Ok(());
        }
        let (mut outcomes, others) = trials.run(&attempts, TrialKind::Compare).await?;
        if outcomes
            .iter()
            .all(|it| it.changes.is_empty() && it.problems.is_empty())
        {
            // What stopped these entries does not say which one it is about.
            let problem = others
                .into_iter()
                .next()
                .unwrap_or_else(|| Problem::new("the engine did not plan it", ""));
            outcomes
                .iter_mut()
                .for_each(|it| it.problems.push(problem.clone()));
        }
        for (at, outcome) in callers.into_iter().zip(outcomes.split_off(untried.len())) {
            if let Some(module) = &mut options[at].module {
                module.take(outcome);
            }
        }
        let mut changed = BTreeSet::new();
        for (at, outcome) in untried.into_iter().zip(outcomes) {
            changed.extend(
                options[at]
                    .take(&objects[at], outcome)
                    .then(|| objects[at].kind()),
            );
        }
        for module in options.iter_mut().filter_map(|it| it.module.as_mut()) {
            module.is_stale |= module
                .code
                .resources
                .keys()
                .any(|it| changed.contains(kind_of(it)));
        }
    }
    Ok(())
}

/// Searches for each module's inputs, once a plan has shown which of its object's values are no defaults.
fn fit_modules(objects: &[Object], options: &mut [Options]) {
    let member = |at: usize| Member {
        at,
        object: &objects[at],
        written: options[at].draft.written(&objects[at].values),
    };
    let members = Vec::from_iter((0..objects.len()).map(member));
    for (at, option) in options.iter_mut().enumerate() {
        let is_ready = option.has_learned || !matches!(option.verdict, Verdict::Untried);
        let Some(module) = option.module.as_mut().filter(|it| it.is_stale && is_ready) else {
            continue;
        };
        let code = module.code;
        let has_place = |kind: &str| {
            code.resources
                .keys()
                .any(|it| it != code.main && kind_of(it) == kind)
        };
        let others = members
            .iter()
            .filter(|it| it.at != at && it.object.may_join_module() && has_place(it.object.kind()));
        let fit = search::fit(code, &members[at], &Vec::from_iter(others), &module.barred);
        if fit != module.fit {
            (module.fit, module.verdict) = (fit, Verdict::Untried);
        }
        module.is_stale = false;
    }
}
