//! A stack's work folder, and the commands that plan and apply in it.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tempfile::TempDir;

use crate::fetched::FetchedModules;
use crate::in_place::UnitCache;
use crate::lock_file::{LOCK_FILE, LockFileGuard};
use crate::output::Output;
use crate::replay::{self, Replay};
use crate::{
    At, Engine, EngineText, Error, Event, InPlace, Message, Provider, Stranded, lock_folder,
    private_dir, remove,
};

pub const ROOT_FILE: &str = "main.tf.json";
pub(crate) const LOCK_TIMEOUT: &str = "-lock-timeout=60s";
/// Whatever the engine would load from a work folder.
const LOADED: [&str; 8] = [
    ".tf",
    ".tf.json",
    ".tofu",
    ".tofu.json",
    ".tfvars",
    ".tfvars.json",
    "terraform.tfstate",
    LOCK_FILE,
];

pub struct Workspace {
    pub engine: Engine,
    pub dir: PathBuf,
    /// Holds the plan file and the backend's settings, for the owner alone, until this is dropped.
    pub(crate) private: TempDir,
    /// Where the engine runs instead, for a stack with its own code.
    pub(crate) place: Option<InPlace>,
    pub(crate) lock_files: Vec<Arc<LockFileGuard>>,
    pub(crate) fetched: OnceLock<Arc<FetchedModules>>,
    pub(crate) unit_cache: Option<UnitCache>,
    /// Those of the last plan or apply.
    warnings: Mutex<Vec<Message>>,
    _exclusive: File,
}

pub struct FailedApply {
    pub error: Error,
    /// The state, if the backend did not take it.
    pub stranded: Option<Stranded>,
}

#[derive(Clone, Copy, Default)]
pub struct PlanOptions {
    pub destroy: bool,
    /// Only a plan that is about to be applied takes the state's lock.
    pub lock: bool,
}

impl Workspace {
    pub fn open(engine: Engine, dir: PathBuf) -> Result<Self, Error> {
        private_dir(&dir)?;
        let exclusive = lock_folder(&dir)?;
        Ok(Self {
            engine,
            dir,
            private: crate::private_temp()?,
            place: None,
            lock_files: Vec::new(),
            fetched: OnceLock::new(),
            unit_cache: None,
            warnings: Mutex::default(),
            _exclusive: exclusive,
        })
    }

    pub(crate) fn data(&self) -> PathBuf {
        self.unit_cache.as_ref().map_or_else(
            || self.private.path().join("data"),
            |cache| cache.link.clone(),
        )
    }

    pub fn folder(&self) -> &Path {
        self.place.as_ref().map_or(&self.dir, |place| &place.folder)
    }

    pub(crate) fn plan_file(&self) -> String {
        self.private
            .path()
            .join("plan")
            .to_string_lossy()
            .into_owned()
    }

    pub(crate) async fn run(&self, args: &[&str]) -> Result<Output, Error> {
        self.run_on(&self.engine, args, &|_| {}).await
    }

    async fn run_on(
        &self,
        engine: &Engine,
        args: &[&str],
        on_event: &dyn Fn(Event),
    ) -> Result<Output, Error> {
        let args = self.with_variables(args, self.engine.place_for_variables(args));
        engine
            .run(
                self.folder(),
                &self.data(),
                &Vec::from_iter(args.iter().map(String::as_str)),
                on_event,
            )
            .await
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

    /// Starts afresh with only this root. Files that resources wrote stay.
    pub(crate) fn reset(&self, root: &str) -> Result<(), Error> {
        for entry in fs::read_dir(&self.dir).at(&self.dir)?.flatten() {
            if LOADED
                .iter()
                .any(|ending| entry.file_name().to_string_lossy().ends_with(ending))
            {
                remove(&entry.path())?;
            }
        }
        self.write(ROOT_FILE, root.as_bytes())
    }

    fn write(&self, path: &str, bytes: &[u8]) -> Result<(), Error> {
        let path = self.dir.join(path);
        private_dir(path.parent().unwrap_or(&self.dir))?;
        fs::write(&path, bytes).at(&path)
    }

    /// Writes the root and its modules' files, each with whether it is executable, and links the providers.
    pub async fn load(
        &self,
        root: &str,
        files: &[(&str, &[u8], bool)],
        providers: &[Provider],
    ) -> Result<(), Error> {
        self.reset(root)?;
        let mounts: std::collections::BTreeSet<_> = files
            .iter()
            .filter_map(|(path, ..)| path.split('/').next())
            .collect();
        mounts
            .into_iter()
            .try_for_each(|mount| remove(&self.dir.join(mount)))?;
        for (path, bytes, is_executable) in files {
            self.write(path, bytes)?;
            if *is_executable {
                fs::set_permissions(self.dir.join(path), fs::Permissions::from_mode(0o755))
                    .at(Path::new(path))?;
            }
        }
        if !files.is_empty() {
            self.get().await?;
        }
        self.link(providers)
    }

    /// Finds the modules that the root calls.
    pub async fn get(&self) -> Result<(), Error> {
        self.run(&["get", "-no-color"]).await?.ok()?;
        self.place_fetched_modules()
    }

    pub fn link(&self, providers: &[Provider]) -> Result<(), Error> {
        self.write(
            LOCK_FILE,
            providers
                .iter()
                .map(|provider| provider.lock(&[]))
                .collect::<String>()
                .as_bytes(),
        )?;
        for provider in providers {
            let link = self.data().join("providers").join(provider.package());
            private_dir(link.parent().unwrap_or(&link))?;
            symlink(provider.dir(), &link).at(&link)?;
        }
        Ok(())
    }

    /// Saves a plan, and says whether it may change or warn of anything, so that it is worth reading.
    pub async fn plan(&self, options: PlanOptions) -> Result<bool, Error> {
        let out = format!("-out={}", self.plan_file());
        let mut args = vec!["plan", "-json", "-input=false", &out];
        // Terragrunt ends with a failed hook's exit code, so its 2 need not mean "changes".
        let is_detailed = self.engine.terragrunt.is_none();
        args.extend(is_detailed.then_some("-detailed-exitcode"));
        args.push(if options.lock {
            LOCK_TIMEOUT
        } else {
            "-lock=false"
        });
        args.extend(options.destroy.then_some("-destroy"));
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

    /// The saved plan as JSON, secrets and all. `linked` are the providers that came from the store.
    pub async fn show(&self, linked: &[Provider]) -> Result<String, Error> {
        let show = async |engine: &Engine| {
            let args = ["show", "-json", "-no-color", &self.plan_file()];
            Ok(from_first_brace(
                self.run_on(engine, &args, &|_| {}).await?.ok()?.stdout,
            ))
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
        let mut output = self
            .run_on(&self.engine, &args, on_event)
            .await
            .map_err(before_it_began)?;
        self.keep_warnings(&mut output);
        let dumped = output.dumped_state.take();
        output.ok().map(drop).map_err(|error| FailedApply {
            error,
            stranded: self.collect_stranded_state(dumped),
        })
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
        // With no saved plan, every release's `apply` takes variables.
        let applies_code =
            args.first() == Some(&"apply") && args[1..].iter().all(|it| it.starts_with('-'));
        let args = self.with_variables(
            args,
            applies_code
                .then_some(1)
                .or(self.engine.place_for_variables(args)),
        );
        self.engine
            .attach(
                self.folder(),
                &self.data(),
                &Vec::from_iter(args.iter().map(String::as_str)),
            )
            .await
    }
}

/// Engines print warnings about their own configuration before the JSON.
pub(crate) fn from_first_brace(mut stdout: String) -> String {
    let start = if stdout.starts_with('{') {
        0
    } else {
        stdout.find("\n{").unwrap_or(stdout.len())
    };
    stdout.drain(..start);
    stdout
}
