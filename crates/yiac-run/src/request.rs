//! The chosen stacks, and the steps that several commands share.

use std::collections::BTreeMap;
use std::path::PathBuf;

use yiac_config::{Disk, Freeze, Refresh};
use yiac_engine::Machine;
use yiac_error::Error;
use yiac_exec::{
    LocationCache, Phase, PlanMode, Progress, Scope, Session, Target, missing_secrets,
};
use yiac_gates::Policies;
use yiac_host::Host;
use yiac_plan::Focus;
use yiac_repo::Consumer;
use yiac_stack::Schemas;
use yiac_types::{CommitId, StackId};

/// What every local command works with.
pub struct Request<'a> {
    pub consumer: &'a Consumer,
    pub host: &'a Host,
    pub progress: &'a dyn Progress,
    pub stacks: Vec<usize>,
    pub jobs: Option<usize>,
    /// In place of each stack's own setting.
    pub refresh: Option<Refresh>,
    /// What `--replace` and `--entry` ask of each stack, by its place.
    pub focus: BTreeMap<usize, Focus>,
    pub policy_dirs: &'a [PathBuf],
    pub break_glass: Option<&'a str>,
}

/// A resource's name, less any resource inside its entry.
fn entry_of(name: &str) -> String {
    name.split_once(" (").map_or(name, |it| it.0).to_owned()
}

fn asked_for(dirs: &[PathBuf]) -> Result<Vec<Policies>, Error> {
    let load = |dir: &PathBuf| match Disk::open(dir) {
        Ok(tree) => Ok(Policies::read(&tree, "", &dir.to_string_lossy())),
        Err(error) => Err(Error::blocked(
            format!("cannot read the policy folder {}: {error}", dir.display()),
            "Check `--policy`.",
        )),
    };
    dirs.iter().map(load).collect()
}

impl<'a> Request<'a> {
    /// Gives each name in `asked` to its stack. A partial request leaves out the stacks that it does not name.
    pub fn focused(mut self, asked: &Focus) -> Result<Self, Error> {
        self.focus = yiac_exec::share_out(asked, self.consumer, &self.stacks)?;
        if asked.is_partial() {
            self.stacks.retain(|at| self.focus.contains_key(at));
            for focus in self.focus.values_mut().filter(|it| !it.is_partial()) {
                focus.only = focus.replace.iter().map(|it| entry_of(it)).collect();
            }
        }
        Ok(self)
    }

    pub(crate) fn session(&self, phase: Phase) -> Result<Session<'a>, Error> {
        let machine = Machine::measure(self.stacks.len(), self.jobs);
        let session = Session::new(self.consumer, self.host, self.progress, phase, machine);
        Ok(session.with_policies(asked_for(self.policy_dirs)?))
    }

    /// The chosen stacks, once each has its secrets and agrees with its providers' schemas.
    pub(crate) async fn targets(&self, mode: PlanMode) -> Result<Vec<Target<'a>>, Error> {
        let mut missing = Vec::new();
        for &at in &self.stacks {
            let code = self.consumer.code_of(at, self.host, &Schemas::default())?;
            missing.extend(missing_secrets(&code, self.host));
        }
        Error::unless_empty(missing)?;
        // A schema that cannot be fetched fails each stack that needs it, in its own report.
        self.validate().await?;
        let location_cache = LocationCache::load(self.consumer);
        let previous_location = |at| location_cache.previous_location(self.consumer, at);
        Ok(self
            .stacks
            .iter()
            .map(|&at| Target {
                mode,
                refresh: self.refresh.map_or(Scope::AsSet, Scope::Chosen),
                focus: self.focus.get(&at).cloned().unwrap_or_default(),
                previous_location: previous_location(at),
                ..Target::new(self.consumer, at)
            })
            .collect())
    }

    /// The chosen stacks' IDs, each with an empty reason.
    pub fn ids(&self) -> Vec<(StackId, String)> {
        self.stacks
            .iter()
            .map(|&at| (self.consumer.graph.stacks[at].id.clone(), String::new()))
            .collect()
    }

    /// The one chosen stack.
    pub fn only(&self) -> Result<usize, Error> {
        let ids = || {
            self.stacks
                .iter()
                .take(10)
                .map(|&at| self.consumer.graph.stacks[at].id.as_str())
                .collect::<Vec<_>>()
                .join(", ")
        };
        match self.stacks[..] {
            [at] => Ok(at),
            _ => Err(Error::usage(
                format!(
                    "this command takes one stack, but {} match",
                    self.stacks.len()
                ),
                format!("Name one of {}.", ids()),
            )),
        }
    }

    pub(crate) fn breaks_glass(&self) -> bool {
        self.break_glass.is_some_and(|it| !it.trim().is_empty())
    }

    /// Refuses to change a stack that is production, or frozen, unless the user gave a reason.
    pub(crate) fn guard_production(&self) -> Result<(), Error> {
        if self.breaks_glass() {
            return Ok(());
        }
        for stack in (self.stacks.iter()).map(|&at| &self.consumer.graph.stacks[at]) {
            let (id, Some(resolved)) = (&stack.id, &stack.resolved) else {
                continue;
            };
            if let Some(freeze) = Freeze::on(yiac_exec::today(), &resolved.settings.freezes) {
                return Err(frozen(id, freeze));
            }
            if resolved.production {
                return Err(Error::blocked(
                    format!("{id} is production, which changes through the pipeline"),
                    "Open a pull request. In an emergency, add `--break-glass REASON`.",
                ));
            }
        }
        Ok(())
    }
}

pub(crate) fn frozen(id: &StackId, freeze: &Freeze) -> Error {
    Error::blocked(
        format!("{id} is frozen {freeze}"),
        "Wait until the freeze ends. In an emergency, add `--break-glass REASON`.",
    )
}

pub(crate) fn commit(consumer: &Consumer, host: &Host, reference: &str) -> Result<CommitId, Error> {
    commit_in(&consumer.git(host), reference)
}

pub(crate) fn commit_in(git: &yiac_repo::Git, reference: &str) -> Result<CommitId, Error> {
    git.commit(reference).ok_or_else(|| {
        Error::usage(
            format!("git does not know `{reference}`"),
            "Fetch it, or name a branch, tag or commit.",
        )
    })
}
