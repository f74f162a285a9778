//! A stack's work folder, and running the engine in it. Each file beside this one adds the commands for one job.

mod backend;
mod front;
mod hook;
mod initialised;
mod load;
mod named;
mod own_folder;
mod plan;
mod schema;
mod trial;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use tempfile::TempDir;
use yiac_types::Caller;

use crate::fetched::FetchedModules;
use crate::in_place::UnitCache;
use crate::lock_file::LockFileGuard;
use crate::output::Output;
use crate::{
    At, Engine, EngineText, Error, Event, InPlace, Message, Stranded, lock_folder, private_dir,
};

use front::{Fronted, Needs};
pub use hook::FailedHook;
pub use load::ModuleFile;
pub use plan::{Addresses, FailedApply, PlanMode, SavedPlan, StateLocking};
pub use trial::TrialKind;

const LOCK_TIMEOUT: &str = "-lock-timeout=60s";

pub struct Workspace {
    pub engine: Engine,
    pub dir: PathBuf,
    /// A plan's lookups of each of these plan identities give its apply identity.
    pub callers: Vec<Caller>,
    /// Holds the plan file and the backend's settings, for the owner alone, until this is dropped.
    private: TempDir,
    /// Where the engine runs instead, for an existing stack.
    place: Option<InPlace>,
    /// Whether the backend lacked the workspace that `place` names.
    is_workspace_missing: bool,
    lock_files: Vec<Arc<LockFileGuard>>,
    fetched: OnceLock<Arc<FetchedModules>>,
    unit_cache: Option<UnitCache>,
    fronted: Mutex<Fronted>,
    /// Those of the last plan or apply.
    warnings: Mutex<Vec<Message>>,
    _exclusive: File,
}

impl Workspace {
    pub fn open(engine: Engine, dir: PathBuf) -> Result<Self, Error> {
        private_dir(&dir)?;
        let exclusive = lock_folder(&dir)?;
        Ok(Self {
            engine,
            dir,
            callers: Vec::new(),
            private: crate::private_temp()?,
            place: None,
            is_workspace_missing: false,
            lock_files: Vec::new(),
            fetched: OnceLock::new(),
            unit_cache: None,
            fronted: Mutex::default(),
            warnings: Mutex::default(),
            _exclusive: exclusive,
        })
    }

    fn data(&self) -> PathBuf {
        self.unit_cache.as_ref().map_or_else(
            || self.private.path().join("data"),
            |cache| cache.link.clone(),
        )
    }

    pub fn folder(&self) -> &Path {
        self.place.as_ref().map_or(&self.dir, |place| &place.folder)
    }

    fn plan_file(&self) -> String {
        self.private
            .path()
            .join("plan")
            .to_string_lossy()
            .into_owned()
    }

    async fn run(&self, args: &[&str]) -> Result<Output, Error> {
        Ok(self.run_fronted(args, Needs::schemas(), &|_| {}).await?.0)
    }

    /// Runs `init` or `get`, which alone get the tokens for private modules.
    async fn fetch_on(&self, engine: &Engine, args: &[&str]) -> Result<(), Error> {
        let output = self.run_on(&engine.with_tokens(), args, &|_| {}).await?;
        output.ok().map(drop)
    }

    async fn run_on(
        &self,
        engine: &Engine,
        args: &[&str],
        on_event: &dyn Fn(Event),
    ) -> Result<Output, Error> {
        let args = self.with_variables(args, self.place_for_variables(args));
        engine
            .run(
                self.folder(),
                &self.data(),
                &Vec::from_iter(args.iter().map(String::as_str)),
                on_event,
            )
            .await
    }

    fn place_for_variables(&self, args: &[&str]) -> Option<usize> {
        self.engine
            .version
            .place_for_variables(self.engine.flavor, args)
    }

    /// `args`, with the stack's variables files after the first `words`.
    fn with_variables(&self, args: &[&str], words: Option<usize>) -> Vec<String> {
        let mut args: Vec<_> = args.iter().map(|&it| it.to_owned()).collect();
        if let Some((at, place)) = words.zip(self.place.as_ref()) {
            args.splice(
                at..at,
                place
                    .var_files
                    .iter()
                    .map(|file| format!("-var-file={file}")),
            );
        }
        args
    }

    /// Runs the engine or a linter here, and gives all that it printed if it fails.
    pub async fn complaint(
        &self,
        program: &Path,
        args: &[&str],
    ) -> Result<Option<EngineText>, Error> {
        let mut command = tokio::process::Command::new(program);
        command
            .args(args)
            .current_dir(&self.dir)
            .env_clear()
            .envs(&self.engine.env)
            .env("TF_DATA_DIR", self.data());
        let output = command.output().await.at(program)?;
        Ok((!output.status.success()).then(|| {
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
                .trim()
                .into()
        }))
    }

    pub async fn attach(&self, args: &[&str]) -> Result<i32, Error> {
        // The command may be any, and may keep a plan for later.
        self.leave_front().await?;
        // With no saved plan, every release's `apply` takes variables.
        let applies_code =
            args.first() == Some(&"apply") && args[1..].iter().all(|it| it.starts_with('-'));
        let args = self.with_variables(
            args,
            applies_code.then_some(1).or(self.place_for_variables(args)),
        );
        let (args, earlier) = (
            Vec::from_iter(args.iter().map(String::as_str)),
            self.errored_files(),
        );
        let code = self
            .engine
            .attach(self.folder(), &self.data(), &args)
            .await?;
        // A unit's cache, where the engine leaves such a state, is about to be removed.
        match self.collect_stranded_state(&earlier, None) {
            Some(Stranded::Whole {
                path: Some(path), ..
            }) => Err(Error::Refused {
                what: format!(
                    "the state could not be saved, and is now in {}",
                    path.display()
                ),
                help: "Save it with `yiac run STACK -- state push FILE`, and then delete it.",
            }),
            _ => Ok(code),
        }
    }
}
