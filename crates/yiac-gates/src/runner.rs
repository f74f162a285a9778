//! Finds a gate's program, and runs it for a limited time in a private folder that is removed afterwards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::time::Duration;

use tempfile::TempDir;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;
use tokio::sync::Mutex;
use yiac_engine::{Checksums, Environment, Tool, on_path};
use yiac_plan::{Redactor, Secrets};

use crate::OPA;

const DEFAULT_SECONDS: u64 = 600;
const COMPLAINT_LINES: usize = 3;

/// What running `opa` and the scanners takes.
pub struct Toolbox<'a> {
    pub versions: &'a BTreeMap<String, String>,
    pub checksums: &'a Checksums,
    pub store: PathBuf,
    /// Holds no credential.
    pub env: Environment,
    /// Reads a secret or a variable.
    pub var: &'a dyn Fn(&str) -> Option<String>,
    pub platform: &'a dyn yiac_config::Tree,
    /// The files of the consumer's own modules that the stack uses, by path in the repository.
    pub modules: Vec<(&'a str, &'a [u8])>,
}

/// One program, ready to run.
pub(crate) struct Runner<'a> {
    pub toolbox: &'a Toolbox<'a>,
    program: PathBuf,
    dir: TempDir,
    env: Environment,
    /// Knows the secrets of the plan that the program reads.
    redactor: Option<&'a Redactor>,
}

impl Toolbox<'_> {
    /// The program on PATH, or else the pinned release. An `opa` on PATH must be the pinned version, which decides
    /// what Rego means.
    pub async fn find(&self, name: &str) -> Result<PathBuf, String> {
        /// Each pinned tool that has been found, by name and version. The lock also keeps to one download at a time.
        static FOUND: Mutex<BTreeMap<(String, String), PathBuf>> =
            Mutex::const_new(BTreeMap::new());
        let program = if name == "wiz" { "wizcli" } else { name };
        if let Some(found) = on_path(program, &self.env)
            .into_iter()
            .next()
            .filter(|_| name != OPA)
        {
            return Ok(found);
        }
        let missing = || format!("`{program}` is not on PATH. Install it on the runner.");
        let version = self.versions.get(name).ok_or_else(missing)?;
        let tool = Tool::named(name, version).ok_or_else(missing)?;
        let (key, mut found) = ((name.to_owned(), version.clone()), FOUND.lock().await);
        if !found.contains_key(&key) {
            let mirror = tool.mirror_variable();
            let path = tool
                .locate(
                    &self.store,
                    (self.var)(&mirror).as_deref(),
                    self.checksums,
                    &self.env,
                )
                .await;
            let path = path
                .map_err(|error| format!("{error}. Put that version on PATH, or set {mirror}."))?;
            found.insert(key.clone(), path);
        }
        Ok(found[&key].clone())
    }
}

impl<'a> Runner<'a> {
    pub async fn new(toolbox: &'a Toolbox<'a>, name: &str) -> Result<Self, String> {
        let program = toolbox.find(name).await?;
        let dir = yiac_engine::private_temp().map_err(|error| error.to_string())?;
        let mut env = toolbox.env.clone();
        // The program's own temporary files may hold parts of the plan, so they go with the folder.
        env.insert("TMPDIR".into(), dir.path().into());
        Ok(Self {
            toolbox,
            program,
            dir,
            env,
            redactor: None,
        })
    }

    pub fn without_environment(self) -> Self {
        Self {
            env: Environment::new(),
            ..self
        }
    }

    pub fn hiding(self, redactor: &'a Redactor) -> Self {
        Self {
            redactor: Some(redactor),
            ..self
        }
    }

    pub fn dir(&self) -> &Path {
        self.dir.path()
    }

    pub fn write(&self, path: &str, bytes: &[u8]) -> Result<(), String> {
        yiac_engine::write_whole(&self.dir().join(path), bytes, 0o600)
            .map_err(|error| error.to_string())
    }

    /// Runs it with these `secrets` and no other, and wants one of these exit `codes`.
    pub async fn run(
        &self,
        args: &[&str],
        secrets: &[&str],
        codes: &[i32],
    ) -> Result<Output, String> {
        let value = |name: &&str| {
            (self.toolbox.var)(name)
                .ok_or_else(|| format!("{name} is not set. In CI, add it to `stack-secrets`."))
        };
        let values = secrets.iter().map(value).collect::<Result<Vec<_>, _>>()?;
        let mut command = self.command(args);
        command.envs(secrets.iter().zip(&values));
        let output = self.finish(command, &[]).await?;
        match output
            .status
            .code()
            .is_some_and(|code| codes.contains(&code))
        {
            true => Ok(output),
            false => Err(self.failure(&output, &values)),
        }
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(args)
            .current_dir(self.dir())
            .env_clear()
            .envs(&self.env);
        command
    }

    /// Runs `command` to its end, with `input` on a pipe.
    pub async fn finish(&self, mut command: Command, input: &[u8]) -> Result<Output, String> {
        let seconds =
            (self.toolbox.var)("YIAC_SCANNER_SECONDS").map_or(Ok(DEFAULT_SECONDS), |it| it.parse());
        let seconds = seconds.map_err(|_| "YIAC_SCANNER_SECONDS is not a whole number.")?;
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        let mut child = command.spawn().map_err(|error| error.to_string())?;
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        // A program that stops reading has failed, which its exit code says better.
        let feed = async { stdin?.write_all(input).await.ok() };
        let why = tokio::select! {
            (status, stdout, stderr, _) = async { tokio::join!(child.wait(), drain(stdout), drain(stderr), feed) } => {
                return Ok(Output { status: status.map_err(|error| error.to_string())?, stdout, stderr });
            }
            () = tokio::time::sleep(Duration::from_secs(seconds)) => {
                format!("it gave no answer in {seconds} s. If it needs longer, set YIAC_SCANNER_SECONDS.")
            }
            () = yiac_engine::interrupted() => "it was interrupted".into(),
        };
        // Waits for the end, so that nothing writes to the folder while it is removed. It may have just ended.
        let _ = child.kill().await;
        Err(why)
    }

    /// How it ended and its last words, less the `credentials` that it was given.
    pub fn failure(&self, output: &Output, credentials: &[String]) -> String {
        let mut secrets = Secrets::default();
        credentials.iter().for_each(|value| secrets.add(value));
        let said = String::from_utf8_lossy(if output.stderr.is_empty() {
            &output.stdout
        } else {
            &output.stderr
        });
        // Before the lines are cut and joined, which would make a secret of several lines unrecognisable.
        let said = self.redactor.map_or(said.to_string(), |redactor| {
            redactor.text(&said).to_string()
        });
        let said = secrets.redactor().text(&said);
        let lines: Vec<_> = said
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .collect();
        format!(
            "it ended with {}. {}",
            output.status,
            lines[lines.len().saturating_sub(COMPLAINT_LINES)..].join(" ")
        )
    }
}

async fn drain(pipe: Option<impl AsyncRead + Unpin>) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(mut pipe) = pipe {
        // What is cut short does not parse, and so blocks.
        let _ = pipe.read_to_end(&mut bytes).await;
    }
    bytes
}
