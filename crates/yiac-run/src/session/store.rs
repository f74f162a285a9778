//! What `yiac` has the engine fetch outside any stack: the engine itself, provider schemas and remote modules.

use std::collections::BTreeSet;
use std::io::{Seek, SeekFrom};
use std::path::{Path, PathBuf};

use yiac_config::{Disk, EngineName, Pin, Tree};
use yiac_engine::{Checksums, Engine, Flavor, Version};
use yiac_plan::{Redactor, Safe};
use yiac_stack::{Schema, Schemas};

use super::Session;
use crate::{Consumer, Error, Host};

/// The engine that `wanted` names, with the environment for no particular stack.
pub(crate) async fn engine(
    wanted: &yiac_config::Engine,
    checksums: &Checksums,
    cwd: &Path,
    host: &Host,
) -> Result<Engine, yiac_engine::Error> {
    let flavor = if wanted.name == EngineName::Terraform { Flavor::Terraform } else { Flavor::OpenTofu };
    let (store, env) = (host.store(), host.engine_env(&[]));
    let tool = flavor.tool(wanted.version.as_deref().unwrap_or_default());
    let binary = tool.locate(&store, host.var(&tool.mirror_variable()), checksums, &env).await?;
    let version = Version::of(wanted.version.as_deref().unwrap_or_default());
    Ok(Engine { flavor, version, binary, store, terragrunt: None, cwd: Some(cwd.to_owned()), env })
}

/// A registry or git module's package, and the module's folder in it.
pub(crate) fn module(
    wanted: &yiac_config::Engine,
    checksums: &Checksums,
    root: &Path,
    host: &Host,
    pin: &Pin,
) -> Result<(Box<dyn Tree>, String), String> {
    let (source, version) = pin.module_call();
    let fetch = async { engine(wanted, checksums, root, host).await?.module(&source, version).await };
    let (package, dir) = match yiac_engine::stored_module(&host.store(), &source, version) {
        Some(found) => found,
        None => tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(fetch)).map_err(|error| {
            match error {
                yiac_engine::Error::Engine(messages) => {
                    let redactor = Redactor::default();
                    format!("{}. {}", messages[0].summary.redact(&redactor), messages[0].detail.redact(&redactor))
                }
                other => other.to_string(),
            }
        })?,
    };
    Ok((Box::new(Disk::open(package).map_err(|error| error.to_string())?), dir))
}

fn schema_path(host: &Host, pin: &Pin) -> PathBuf {
    host.store().join("schemas").join(&pin.source).join(&pin.version)
}

/// Ends a stored schema, so that one which was cut short is told from a whole one.
const LAST_LINE: &str = "end\n";

fn is_whole(path: &Path) -> bool {
    let ending = || {
        let mut file = std::fs::File::open(path)?;
        file.seek(SeekFrom::End(-(LAST_LINE.len() as i64)))?;
        std::io::read_to_string(file)
    };
    ending().is_ok_and(|ending| ending == LAST_LINE)
}

fn schemas_for<'a>(consumer: &'a Consumer, stacks: &[usize]) -> BTreeSet<&'a Pin> {
    stacks.iter().flat_map(|&at| consumer.estate.schemas_for(at)).collect()
}

/// The schemas that these stacks need, as far as they are stored. Starts no process.
pub(crate) fn stored_schemas(consumer: &Consumer, stacks: &[usize], host: &Host) -> Schemas {
    let read = |pin: &Pin| {
        let path = Some(schema_path(host, pin)).filter(|path| is_whole(path))?;
        Some((pin.clone(), Schema::new(std::fs::read_to_string(path).ok()?)))
    };
    Schemas(schemas_for(consumer, stacks).into_iter().filter_map(read).collect())
}

impl Session<'_> {
    /// The schemas that these stacks need, once the stacks agree with them.
    pub(crate) async fn schemas(&self, consumer: &Consumer, stacks: &[usize]) -> Result<Schemas, Error> {
        self.fetch_schemas(consumer, stacks).await?;
        let schemas = stored_schemas(consumer, stacks, self.host);
        Error::unless_empty(consumer.type_errors(stacks, &schemas)).map(|()| schemas)
    }

    /// Stores those that are not stored yet.
    pub(crate) async fn fetch_schemas(&self, consumer: &Consumer, stacks: &[usize]) -> Result<(), Error> {
        for pin in schemas_for(consumer, stacks) {
            let (path, _alone) = (schema_path(self.host, pin), self.fetching.lock().await);
            if is_whole(&path) {
                continue;
            }
            self.say(&pin.source, &format!("reading the schema of {}, once", pin.version));
            let locked = stacks.iter().find_map(|&at| consumer.estate.units[at].lock_of(pin));
            let stored = async {
                let engine = self.engine().await?;
                let announce = || self.say(&pin.source, &format!("verifying {} {}", pin.source, pin.version));
                let provider = engine.provider(&pin.source, &pin.version, locked.map(|it| &it.hashes), &announce);
                let index = Schema::index(&engine.schema(&provider.await?).await?);
                let index = index.map_err(|error| yiac_engine::Error::Install {
                    what: pin.source.clone(),
                    why: error.to_string(),
                })?;
                yiac_engine::write_whole(&path, (index + LAST_LINE).as_bytes(), 0o400)
            };
            let stored = stored.await;
            self.progress.finish(&pin.source, &Safe::default());
            stored.map_err(|error| self.explain_alone(&error))?;
        }
        Ok(())
    }
}
