//! What `yiac` has the engine fetch outside any stack: the engine itself, provider schemas and remote modules.

use std::collections::BTreeSet;
use std::io::{Seek, SeekFrom};
use std::path::{Path, PathBuf};

use secrecy::ExposeSecret;
use yiac_config::{Disk, EngineName, Pin, Tree};
use yiac_engine::{Checksums, Engine, Flavor, Fronting, Launcher, Version};
use yiac_host::Host;
use yiac_plan::Secrets;
use yiac_stack::{Schema, Schemas};

use crate::Consumer;

/// The engine that `wanted` names, with the environment for no particular stack.
pub async fn engine(
    wanted: &yiac_config::Engine,
    checksums: &Checksums,
    cwd: &Path,
    host: &Host,
) -> Result<Engine, yiac_engine::Error> {
    let flavor = if wanted.name == EngineName::Terraform {
        Flavor::Terraform
    } else {
        Flavor::OpenTofu
    };
    let (store, env) = (host.store(), host.engine_env(&[]));
    let tool = flavor.tool(wanted.version.as_deref().unwrap_or_default());
    let binary = tool
        .locate(&store, host.var(&tool.mirror_variable()), checksums, &env)
        .await?;
    let version = Version::of(wanted.version.as_deref().unwrap_or_default());
    Ok(Engine {
        flavor,
        version,
        binary,
        store,
        launcher: Launcher::Direct,
        fronting: fronting(host)?,
        cwd: Some(cwd.to_owned()),
        env,
        fetching: host.fetching(),
    })
}

fn fronting(host: &Host) -> Result<Fronting, yiac_engine::Error> {
    match host.var("YIAC_PROVIDER_FRONT") {
        // Only the engine can collect its providers' logs.
        _ if host.logs_engine() => Ok(Fronting::Off),
        None | Some("on") => Ok(Fronting::On),
        Some("off") => Ok(Fronting::Off),
        Some(other) => Err(yiac_engine::Error::Refused {
            what: format!("YIAC_PROVIDER_FRONT is `{other}`"),
            help: "Set it to `on` or `off`.",
        }),
    }
}

/// A registry or git module's package, and the module's folder in it.
pub fn module(
    wanted: &yiac_config::Engine,
    checksums: &Checksums,
    root: &Path,
    host: &Host,
    pin: &Pin,
) -> Result<(Box<dyn Tree>, String), String> {
    let (source, version) = pin.module_call();
    let fetch = async {
        engine(wanted, checksums, root, host)
            .await?
            .module(&source, version)
            .await
    };
    let (package, dir) = match yiac_engine::stored_module(&host.private_store(), &source, version) {
        Some(found) => found,
        None => tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(fetch))
            .map_err(|error| match error {
            yiac_engine::Error::Engine(messages) => {
                let redactor = module_secrets(host).redactor();
                format!(
                    "{}. {}",
                    messages[0].summary.redact(&redactor),
                    messages[0].detail.redact(&redactor)
                )
            }
            other => other.to_string(),
        })?,
    };
    Ok((
        Box::new(Disk::open(package).map_err(|error| error.to_string())?),
        dir,
    ))
}

/// The tokens that the engine fetches modules with, which its errors may quote.
pub fn module_secrets(host: &Host) -> Secrets {
    let mut secrets = Secrets::default();
    for secret in host.module_secrets() {
        secrets.add(secret.expose_secret());
    }
    secrets
}

pub fn schema_path(host: &Host, pin: &Pin) -> PathBuf {
    host.store()
        .join("schemas")
        .join(&pin.source)
        .join(&pin.version)
}

/// Ends a stored schema, so that one which was cut short, or is of an older format, is told from a whole one.
pub const LAST_LINE: &str = "format-2\nend\n";

pub fn is_whole(path: &Path) -> bool {
    let ending = || {
        let mut file = std::fs::File::open(path)?;
        file.seek(SeekFrom::End(-(LAST_LINE.len() as i64)))?;
        std::io::read_to_string(file)
    };
    ending().is_ok_and(|ending| ending == LAST_LINE)
}

pub fn schemas_for<'a>(consumer: &'a Consumer, stacks: &[usize]) -> BTreeSet<&'a Pin> {
    stacks
        .iter()
        .flat_map(|&at| consumer.graph.schemas_for(at))
        .collect()
}

/// The schemas that these stacks need, as far as they are stored. Starts no process.
pub fn stored_schemas(consumer: &Consumer, stacks: &[usize], host: &Host) -> Schemas {
    let read = |pin: &Pin| {
        let path = Some(schema_path(host, pin)).filter(|path| is_whole(path))?;
        Some((
            pin.clone(),
            Schema::new(std::fs::read_to_string(path).ok()?),
        ))
    };
    Schemas(
        schemas_for(consumer, stacks)
            .into_iter()
            .filter_map(read)
            .collect(),
    )
}
