//! Saves a plan, shows it, and applies it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::time::SystemTime;

use super::{LOCK_TIMEOUT, Workspace};
use crate::output::{Output, from_first_brace};
use crate::replay::{self, Replay};
use crate::{At, Engine, Error, Event, Message, PlanFile, PlanJson, Provider, Stranded, stranded};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PlanMode {
    /// Makes the cloud as the code says.
    Normal,
    /// Deletes all that the state has.
    Destroy,
}

/// Whether a plan takes the state's lock. Only one that is about to be applied does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum StateLocking {
    Locked,
    Unlocked,
}

pub struct FailedApply {
    pub error: Error,
    /// The state, if the backend did not take it.
    pub stranded: Option<Stranded>,
}

impl Workspace {
    /// Saves a plan, and says whether it may change or warn of anything, so that it is worth reading.
    pub async fn plan(&self, mode: PlanMode, locking: StateLocking) -> Result<bool, Error> {
        let out = format!("-out={}", self.plan_file());
        let mut args = vec!["plan", "-json", "-input=false", &out];
        // Terragrunt ends with a failed hook's exit code, so its 2 need not mean "changes".
        let is_detailed = !self.engine.is_under_terragrunt();
        args.extend(is_detailed.then_some("-detailed-exitcode"));
        args.push(match locking {
            StateLocking::Locked => LOCK_TIMEOUT,
            StateLocking::Unlocked => "-lock=false",
        });
        args.extend((mode == PlanMode::Destroy).then_some("-destroy"));
        let mut output = self.run(&args).await?;
        // A warning may quote a secret that only the plan marks as one.
        let has_warnings = !output.warnings.is_empty();
        self.keep_warnings(&mut output);
        match output.code {
            Some(0) => Ok(output.has_changes || has_warnings || !is_detailed),
            Some(2) if is_detailed && Path::new(&self.plan_file()).exists() => Ok(true),
            _ => Err(output.failure()),
        }
    }

    /// The saved plan as JSON. `linked` are the providers that came from the store.
    pub async fn show(&self, linked: &[Provider]) -> Result<PlanJson, Error> {
        let show = async |engine: &Engine| {
            let args = ["show", "-json", "-no-color", &self.plan_file()];
            let shown = self.run_on(engine, &args, &|_| {}).await?.ok()?;
            Ok(PlanJson::new(from_first_brace(shown.stdout)))
        };
        let replayed = async {
            let replay = Replay::start(&self.engine, linked, self.plan_file().as_ref())
                .await
                .at(&self.dir)?;
            let mut engine = self.engine.clone();
            engine
                .env
                .entry(replay::VARIABLE.into())
                .or_insert(replay.addresses.to_string().into());
            show(&engine).await
        };
        // A plan may be encrypted, and a variable may give a provider another schema than the recorded one.
        if !linked.is_empty() {
            match replayed.await {
                Err(Error::Engine(_)) => {
                    tracing::debug!("the recorded schemas do not fit this plan")
                }
                Err(error @ Error::File { .. }) => {
                    tracing::debug!("no schemas are replayed: {error}")
                }
                shown => return shown,
            }
        }
        show(&self.engine).await
    }

    pub async fn apply(&self, on_event: &dyn Fn(Event)) -> Result<(), FailedApply> {
        let before_it_began = |error| FailedApply {
            error,
            stranded: None,
        };
        if crate::is_interrupted() {
            return Err(before_it_began(Error::Interrupted));
        }
        let args = [
            "apply",
            "-json",
            "-input=false",
            LOCK_TIMEOUT,
            &self.plan_file(),
        ];
        let earlier = self.errored_files();
        let mut output = self
            .run_on(&self.engine, &args, on_event)
            .await
            .map_err(before_it_began)?;
        self.keep_warnings(&mut output);
        let dumped = output.dumped_state.take();
        output.ok().map(drop).map_err(|error| FailedApply {
            error,
            stranded: self.collect_stranded_state(&earlier, dumped),
        })
    }

    /// The saved plan's own file, or `None` if it is encrypted.
    pub fn open_plan(&self) -> Option<PlanFile> {
        PlanFile::open(&self.plan_file())
    }

    /// The warnings of the last plan or apply, whether or not it failed.
    pub fn warnings(&self) -> Vec<Message> {
        self.warnings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    fn keep_warnings(&self, output: &mut Output) {
        *self.warnings.lock().unwrap_or_else(PoisonError::into_inner) =
            std::mem::take(&mut output.warnings);
    }

    /// The state that an earlier apply could not write to the backend, if there is one.
    pub fn stranded_state(&self) -> Option<PathBuf> {
        let by_hand = self.folder().join(stranded::FILE);
        stranded::find(&self.dir).or(by_hand.is_file().then_some(by_hand))
    }

    /// Removes that state, once it is safe elsewhere.
    pub fn discard_stranded_state(&self) {
        stranded::discard(&self.dir);
    }

    /// The files that have the name under which the engine strands a state, each with the time when it was written.
    pub(super) fn errored_files(&self) -> HashSet<(PathBuf, SystemTime)> {
        let own = self.folder().join(stranded::FILE);
        let all = std::iter::once(own).chain(self.copies(stranded::FILE));
        all.filter_map(|path| Some((path.clone(), path.metadata().ok()?.modified().ok()?)))
            .collect()
    }

    /// The state that the last command stranded. A file from `earlier` is some other state, and must never be pushed.
    pub(super) fn collect_stranded_state(
        &self,
        earlier: &HashSet<(PathBuf, SystemTime)>,
        dumped: Option<String>,
    ) -> Option<Stranded> {
        let now = self.errored_files();
        let written = now.difference(earlier).map(|(path, _)| path.clone());
        stranded::collect(&self.dir, written, dumped)
    }
}
