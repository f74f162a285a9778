//! Runs one of an existing stack's hooks, in the folder and with the environment that its code has.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::Command;

use super::Workspace;
use crate::{At, EngineText, Error, interrupted};

/// How much of the end of a hook's output is read back.
const KEPT_BYTES: u64 = 1 << 20;

pub struct FailedHook {
    /// Such as "ended with exit status: 1".
    pub how: String,
    /// What it printed, on both streams.
    pub output: EngineText,
}

impl Workspace {
    /// Gives `None` if the command succeeds.
    pub async fn run_hook(
        &self,
        program: &str,
        args: &[String],
    ) -> Result<Option<FailedHook>, Error> {
        // The hook may run the engine itself.
        self.install_providers().await?;
        let private = self.private.path();
        // A pipe would stay open for as long as anything that the hook left running.
        let mut log = tempfile::tempfile_in(private).at(private)?;
        let mut command = Command::new(program);
        command
            .args(args)
            .current_dir(self.folder())
            .env_clear()
            .envs(&self.engine.env)
            .env("PATH", self.path_with_engine())
            .process_group(0)
            .stdin(Stdio::null())
            .stdout(log.try_clone().at(private)?)
            .stderr(log.try_clone().at(private)?);
        // With these, a hook's `tofu output` or `terragrunt output` finds the stack initialised.
        if self.engine.is_under_terragrunt() {
            command
                .env("TG_TF_PATH", &self.engine.binary)
                .env("TG_DOWNLOAD_DIR", self.data());
        } else {
            command.env("TF_DATA_DIR", self.data());
        }
        let mut child = match command.spawn() {
            Ok(child) => child,
            Err(error) => {
                return Ok(Some(FailedHook {
                    how: format!("could not start: {error}"),
                    output: EngineText::default(),
                }));
            }
        };
        let group = child.id().and_then(|id| Pid::from_raw(id as i32));
        let status = tokio::select! {
            status = child.wait() => status.at(program.as_ref())?,
            () = interrupted() => {
                // It may have just ended.
                let _ = group.map(|group| kill_process_group(group, Signal::TERM));
                return Err(Error::Interrupted);
            }
        };
        if status.success() {
            return Ok(None);
        }
        Ok(Some(FailedHook {
            how: format!("ended with {status}"),
            output: last_lines(&mut log).at(private)?,
        }))
    }

    /// PATH, with the engine and Terragrunt in front if they were downloaded.
    fn path_with_engine(&self) -> OsString {
        let own = self.engine.env.get(OsStr::new("PATH"));
        let own = own.cloned().unwrap_or_default();
        let terragrunt = match &self.engine.launcher {
            crate::Launcher::Terragrunt(binary) => Some(binary),
            crate::Launcher::Direct => None,
        };
        let tools = terragrunt.into_iter().chain([&self.engine.binary]);
        let tools = tools.filter_map(|binary| Some(binary.parent()?.to_owned()));
        let on_path: Vec<_> = std::env::split_paths(&own).collect();
        let downloaded: Vec<_> = tools.filter(|dir| !on_path.contains(dir)).collect();
        std::env::join_paths(downloaded.into_iter().chain(on_path)).unwrap_or(own)
    }
}

fn last_lines(log: &mut File) -> std::io::Result<EngineText> {
    let start = log.metadata()?.len().saturating_sub(KEPT_BYTES);
    log.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    log.take(KEPT_BYTES).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    // The end of a secret that was cut in two would not be recognised.
    let whole = match start {
        0 => &text,
        _ => text.split_once('\n').map_or("", |(_, rest)| rest),
    };
    Ok(whole.into())
}
