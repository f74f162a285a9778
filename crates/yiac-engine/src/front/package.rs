//! Makes a stored provider ready for the front, by recording its schema once.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use yiac_front::{Package, Recording, Surroundings};

use crate::providers::RECORDING;
use crate::{Engine, Provider, interrupted, private_temp, write_whole};

impl Engine {
    /// `None` for a provider that the front cannot talk to. The engine then runs that one itself.
    pub(crate) async fn package(&self, provider: &Provider) -> Option<Arc<Package>> {
        let package = async {
            let program = program(provider)?;
            io::Result::Ok(Arc::new(Package {
                address: provider.address.to_lowercase(),
                version: provider.version.clone(),
                recording: self.recording(provider, &program).await?,
                program,
            }))
        };
        let package = tokio::select! {
            package = package => package,
            () = interrupted() => Err(io::ErrorKind::Interrupted.into()),
        };
        let log = |error: &_| tracing::debug!("{} was not recorded: {error}", provider.address);
        package.inspect_err(log).ok()
    }

    async fn recording(&self, provider: &Provider, program: &Path) -> io::Result<Recording> {
        let path = provider.entry.join(RECORDING);
        let stored = || Recording::read(std::fs::read(&path).ok()?);
        if let Some(recording) = stored() {
            return Ok(recording);
        }
        let _alone = provider.exclusive().await.map_err(io::Error::other)?;
        if let Some(recording) = stored() {
            return Ok(recording);
        }
        let scratch = private_temp().map_err(io::Error::other)?;
        let surroundings = Surroundings {
            env: self.env.clone(),
            folder: scratch.path().to_owned(),
        };
        let bytes = Recording::make(program, surroundings).await?;
        write_whole(&path, &bytes, 0o400).map_err(io::Error::other)?;
        Recording::read(bytes).ok_or(io::ErrorKind::InvalidData.into())
    }
}

/// The file that the engine would run: the first, by name, that is called after the provider.
fn program(provider: &Provider) -> io::Result<PathBuf> {
    let kind = provider.address.rsplit('/').next().unwrap_or_default();
    let start = format!("terraform-provider-{}", kind.to_lowercase());
    let is_named_so = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let rest = name.strip_prefix(&start);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['_', '.'])) && path.is_file()
    };
    let files = std::fs::read_dir(provider.dir())?.flatten();
    let program = files.map(|it| it.path()).filter(is_named_so).min();
    program.ok_or(io::ErrorKind::NotFound.into())
}
