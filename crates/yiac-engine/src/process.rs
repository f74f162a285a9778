//! One engine command: its environment, its output, and its one interrupt.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::output::Output;
use crate::{At, Error, Event, Flavor, Version, interrupted, is_interrupted};

pub type Environment = BTreeMap<OsString, OsString>;

/// What starts the engine.
#[derive(Clone)]
pub enum Launcher {
    Direct,
    /// Terragrunt, whose binary is here, starts it in its own copy of a unit.
    Terragrunt(PathBuf),
}

/// Whether the provider front may stand between the engine and its providers.
#[derive(Clone, Copy, PartialEq)]
pub enum Fronting {
    On,
    Off,
}

#[derive(Clone)]
pub struct Engine {
    pub flavor: Flavor,
    pub version: Version,
    pub binary: PathBuf,
    pub launcher: Launcher,
    pub fronting: Fronting,
    /// Holds engines and providers.
    pub store: PathBuf,
    /// What `path.cwd` is, if not the root's own folder.
    pub cwd: Option<PathBuf>,
    /// All that the engine gets.
    pub env: Environment,
    pub fetching: crate::Fetching,
}

impl Engine {
    pub(crate) fn is_under_terragrunt(&self) -> bool {
        matches!(self.launcher, Launcher::Terragrunt(_))
    }

    /// The arguments of `init` for this release, and then `flags`.
    pub(crate) fn init_args<'a>(&self, flags: &[&'a str]) -> Vec<&'a str> {
        self.version.init_args(self.flavor, flags)
    }

    fn command(&self, dir: &Path, data: &Path, args: &[&str]) -> Command {
        tracing::debug!(
            "running {} {} in {}",
            self.binary.display(),
            args.first().unwrap_or(&""),
            dir.display()
        );
        if let Launcher::Terragrunt(terragrunt) = &self.launcher {
            let mut command = Command::new(terragrunt);
            command.args([
                "run",
                "--non-interactive",
                "--no-color",
                "--tf-forward-stdout",
                "--log-level=error",
                "--log-format=bare",
                "--",
            ]);
            command
                .args(args)
                .current_dir(dir)
                .env_clear()
                .envs(&self.env)
                .env("TG_TF_PATH", &self.binary)
                .env("TG_DOWNLOAD_DIR", data);
            return command;
        }
        let mut chdir = OsString::from("-chdir=");
        chdir.push(dir);
        let mut command = Command::new(&self.binary);
        command
            .arg(chdir)
            .args(args)
            .current_dir(self.cwd.as_deref().unwrap_or(dir))
            .env_clear()
            .envs(&self.env)
            .env("TF_DATA_DIR", data);
        command
    }

    /// Runs the engine in `dir`, with `data` for its `.terraform` folder.
    pub(crate) async fn run(
        &self,
        dir: &Path,
        data: &Path,
        args: &[&str],
        on_event: &dyn Fn(Event),
    ) -> Result<Output, Error> {
        // In its own group, the engine does not also get the terminal's Ctrl-C. A second interrupt loses state.
        let mut command = self.command(dir, data, args);
        command
            .process_group(0)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().at(&self.binary)?;
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let mut output = Output::default();
        let mut complaint = Vec::new();
        let read_stdout = async {
            let mut lines = BufReader::new(stdout?).split(b'\n');
            while let Some(line) = lines.next_segment().await.ok()? {
                output.read(&String::from_utf8_lossy(&line), on_event);
            }
            Some(())
        };
        let read_stderr = async { stderr?.read_to_end(&mut complaint).await.ok() };
        // Saving state must go ahead even after an interrupt.
        let may_stop = !args.starts_with(&["state", "push"]);
        let (status, ..) = tokio::join!(self.wait(&mut child, may_stop), read_stdout, read_stderr);
        let status = status.at(&self.binary)?;
        output.code = status.code();
        if !status.success() && may_stop && is_interrupted() && args.first() != Some(&"apply") {
            return Err(Error::Interrupted);
        }
        if output.errors.is_empty() && !status.success() {
            output.explain_exit(args[0], status, &String::from_utf8_lossy(&complaint));
        }
        Ok(output)
    }

    /// Runs the engine on the user's own terminal, and gives its exit code.
    pub(crate) async fn attach(
        &self,
        dir: &Path,
        data: &Path,
        args: &[&str],
    ) -> Result<i32, Error> {
        let shares_terminal = std::io::stdin().is_terminal();
        let mut command = self.command(dir, data, args);
        if !shares_terminal {
            command.process_group(0);
        }
        let mut child = command.spawn().at(&self.binary)?;
        Ok(self
            .wait(&mut child, !shares_terminal)
            .await
            .at(&self.binary)?
            .code()
            .unwrap_or(1))
    }

    async fn wait(
        &self,
        child: &mut Child,
        forwards_interrupt: bool,
    ) -> std::io::Result<ExitStatus> {
        tokio::select! {
            status = child.wait() => return status,
            () = interrupted(), if forwards_interrupt => {}
        }
        // Terragrunt passes a signal on only after 15 seconds, which is longer than a cancelled job has.
        let engines = child
            .id()
            .filter(|_| self.is_under_terragrunt())
            .map(crate::machine::children)
            .filter(|all| !all.is_empty());
        for pid in engines
            .unwrap_or(child.id().into_iter().collect())
            .into_iter()
            .filter_map(|id| Pid::from_raw(id as i32))
        {
            // It may have just ended.
            let _ = kill_process(pid, Signal::INT);
        }
        child.wait().await
    }
}
