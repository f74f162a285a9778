//! Saves a plan, shows it, and applies it.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::time::SystemTime;

use super::{LOCK_TIMEOUT, Needs, Workspace};
use crate::front::Purpose;
use crate::output::{Output, from_first_brace};
use crate::{Error, Event, Message, ObjectKey, PlanFile, PlanJson, Reads, Stranded, stranded};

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

/// What a plan is told to do beyond its code.
#[derive(Default)]
pub struct Addresses {
    /// The instances to replace.
    pub replaced: BTreeSet<String>,
    /// If there are any, the plan covers only these and what they depend on.
    pub targeted: BTreeSet<String>,
}

/// What is known of a saved plan before it is read.
pub struct SavedPlan {
    /// Whether it may change or warn of anything.
    pub is_worth_reading: bool,
    /// The values in its lookups of the caller that are the apply identity's.
    pub apply_identity: BTreeSet<String>,
}

pub struct FailedApply {
    pub error: Error,
    /// The state, if the backend did not take it.
    pub stranded: Option<Stranded>,
}

impl Workspace {
    /// Saves a plan. Behind the front, it skips the refresh of the objects in `unrefreshed`.
    pub async fn plan(
        &self,
        mode: PlanMode,
        locking: StateLocking,
        unrefreshed: &HashSet<ObjectKey>,
    ) -> Result<SavedPlan, Error> {
        self.plan_with(mode, locking, unrefreshed, &Addresses::default())
            .await
    }

    /// Like `plan`, for `--replace` and `--entry`.
    pub async fn plan_with(
        &self,
        mode: PlanMode,
        locking: StateLocking,
        unrefreshed: &HashSet<ObjectKey>,
        addresses: &Addresses,
    ) -> Result<SavedPlan, Error> {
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
        let replaced = addresses.replaced.iter().map(|it| format!("-replace={it}"));
        let targeted = addresses.targeted.iter().map(|it| format!("-target={it}"));
        let named = Vec::from_iter(replaced.chain(targeted));
        args.extend(named.iter().map(String::as_str));
        let needs = Needs {
            purpose: match locking {
                StateLocking::Locked => Purpose::PlanToApply,
                StateLocking::Unlocked => Purpose::Other,
            },
            unrefreshed: unrefreshed.clone(),
            ..Needs::providers()
        };
        let (mut output, outcome) = self.run_or_leave_front(&args, needs).await?;
        self.fronted().skipped_refreshes = outcome.skipped_refreshes;
        // A warning may quote a secret that only the plan marks as one.
        let has_warnings = !output.warnings.is_empty();
        self.keep_warnings(&mut output);
        let is_worth_reading = match output.code {
            Some(0) => output.has_changes || has_warnings || !is_detailed,
            Some(2) if is_detailed && Path::new(&self.plan_file()).exists() => true,
            _ => return Err(output.failure()),
        };
        Ok(SavedPlan {
            is_worth_reading,
            apply_identity: outcome.apply_identity,
        })
    }

    /// The saved plan as JSON.
    pub async fn show(&self) -> Result<PlanJson, Error> {
        let args = ["show", "-json", "-no-color", &self.plan_file()];
        let (output, _) = self.run_or_leave_front(&args, Needs::schemas()).await?;
        Ok(PlanJson::new(from_first_brace(output.ok()?.stdout)))
    }

    /// What each part of the code reads. `None` if the engine does not say.
    pub async fn reads(&self) -> Option<Reads> {
        let drawn = self.run(&["graph", "-type=plan"]).await.ok()?;
        Some(Reads::parse(&drawn.ok().ok()?.stdout))
    }

    /// The plan that the engine saved although it failed, if there is one.
    pub async fn show_failed(&self) -> Option<PlanJson> {
        Path::new(&self.plan_file()).exists().then_some(())?;
        self.show().await.ok()
    }

    /// Never runs twice, whatever becomes of the front.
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
        let (mut output, _) = self
            .run_fronted(&args, Needs::providers(), on_event)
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
