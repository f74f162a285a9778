//! Finds the environment and the folder of the engine at the other end of a connection.
//!
//! Terragrunt, or a script around the engine, may have changed both. A provider that got ours could work in the wrong
//! account.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// What a process hands on to those that it starts.
#[derive(Clone, PartialEq)]
pub struct Surroundings {
    pub env: BTreeMap<OsString, OsString>,
    pub folder: PathBuf,
}

impl Surroundings {
    /// `sysinfo` trims each variable on Linux, which would change a key that ends in a newline.
    #[cfg(target_os = "linux")]
    pub(crate) fn of(pid: i32) -> io::Result<Self> {
        let variables = std::fs::read(format!("/proc/{pid}/environ"))?;
        let folder = std::fs::read_link(format!("/proc/{pid}/cwd"))?;
        Self::new(variables.split(|byte| *byte == 0), folder)
    }

    #[cfg(not(target_os = "linux"))]
    pub(crate) fn of(pid: i32) -> io::Result<Self> {
        use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
        let (pid, mut system) = (Pid::from_u32(pid as u32), System::new());
        let wanted = ProcessRefreshKind::nothing()
            .with_environ(UpdateKind::Always)
            .with_cwd(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
        let process = system.process(pid).ok_or(io::ErrorKind::NotFound)?;
        let folder = process.cwd().ok_or(io::ErrorKind::NotFound)?;
        let variables = process.environ().iter().map(|it| it.as_bytes());
        Self::new(variables, folder.to_owned())
    }

    fn new<'a>(variables: impl Iterator<Item = &'a [u8]>, folder: PathBuf) -> io::Result<Self> {
        let split = |variable: &[u8]| {
            let at = variable.iter().position(|byte| *byte == b'=')?;
            let text = |bytes| OsStr::from_bytes(bytes).to_owned();
            Some((text(&variable[..at]), text(&variable[at + 1..])))
        };
        let mut env: BTreeMap<_, _> = variables.filter_map(split).collect();
        // An engine that a provider runs must not come to us. One that did come has this, so its absence is a misreading.
        match env.remove(OsStr::new(crate::VARIABLE)) {
            Some(_) => Ok(Self { env, folder }),
            None => Err(io::Error::other("the engine's environment is hidden")),
        }
    }
}
