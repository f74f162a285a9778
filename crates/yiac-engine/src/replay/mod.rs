//! Spares `show` its providers, whose whole schemas take it seconds to load.
//!
//! `show` asks a provider only for schemas. Its answers are recorded once, and replayed less the types that the plan does
//! not mention. The engine fails on a type that it has no schema for, so a wrong cut cannot give a wrong plan.

mod grpc;
mod trim;

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;
use std::{fs, process};

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::UnixListener;
use tokio::task::JoinSet;

use crate::providers::RECORDING;
use crate::{Engine, Provider};

pub(crate) const VARIABLE: &str = "TF_REATTACH_PROVIDERS";
/// The same for every provider, and no secret.
const MAGIC_COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
const PATIENCE: Duration = Duration::from_secs(60);

/// Each method of a version of the plugin protocol, and the fields of its answer that are keyed by type.
fn methods(protocol: u8) -> [(String, &'static [usize]); 2] {
    let schema = if protocol == 5 {
        "GetSchema"
    } else {
        "GetProviderSchema"
    };
    [
        (schema, &[2, 3, 8, 9, 11][..]),
        ("GetResourceIdentitySchemas", &[1]),
    ]
    .map(|(name, fields)| (format!("/tfplugin{protocol}.Provider/{name}"), fields))
}

/// Serves until it is dropped.
pub(crate) struct Replay {
    /// The value of `VARIABLE`.
    pub addresses: Value,
    _servers: JoinSet<()>,
    _sockets: tempfile::TempDir,
}

impl Replay {
    pub async fn start(engine: &Engine, providers: &[Provider], plan: &Path) -> io::Result<Self> {
        let (sockets, words) = (
            crate::private_temp().map_err(io::Error::other)?,
            words(plan)?,
        );
        let (mut addresses, mut servers) = (json!({}), JoinSet::new());
        for (at, provider) in providers.iter().enumerate() {
            let (folder, socket) = (
                provider.entry.join(RECORDING),
                sockets.path().join(at.to_string()),
            );
            tokio::time::timeout(PATIENCE, record(engine, provider, &folder)).await??;
            let protocol = fs::read_to_string(folder.join("protocol"))?
                .parse()
                .map_err(io::Error::other)?;
            let mut answers = Vec::new();
            for (number, (method, fields)) in methods(protocol).into_iter().enumerate() {
                let whole = fs::read(folder.join(number.to_string()))?;
                let kept =
                    trim::entries(&whole, fields, &words).ok_or(io::ErrorKind::InvalidData)?;
                answers.push((method, kept));
            }
            servers.spawn(grpc::serve(UnixListener::bind(&socket)?, answers));
            addresses[&provider.address] = json!({
                "Protocol": "grpc",
                "ProtocolVersion": protocol,
                "Addr": { "Network": "unix", "String": socket.to_string_lossy() },
                "Pid": process::id(),
                // Or the engine would end that process when it is done.
                "Test": true,
            });
        }
        Ok(Self {
            addresses,
            _servers: servers,
            _sockets: sockets,
        })
    }
}

/// Every word of a saved plan, which holds the configuration and the state.
fn words(plan: &Path) -> io::Result<HashSet<Vec<u8>>> {
    let (mut archive, mut words) = (zip::ZipArchive::new(fs::File::open(plan)?)?, HashSet::new());
    for at in 0..archive.len() {
        let mut bytes = Vec::new();
        archive.by_index(at)?.read_to_end(&mut bytes)?;
        let own: HashSet<_> = bytes
            .split(|byte| !byte.is_ascii_alphanumeric() && !b"_-".contains(byte))
            .collect();
        words.extend(own.into_iter().map(<[u8]>::to_vec));
    }
    Ok(words)
}

/// Starts the provider as the engine would, and keeps its answers in `folder`, unless they are there.
async fn record(engine: &Engine, provider: &Provider, folder: &Path) -> io::Result<()> {
    static ALONE: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let _alone = ALONE.lock().await;
    if folder.join("protocol").exists() {
        return Ok(());
    }
    let mut files = fs::read_dir(provider.dir())?.flatten();
    let program = files.find(|file| {
        file.file_name()
            .to_string_lossy()
            .starts_with("terraform-provider-")
    });
    let scratch = crate::private_temp().map_err(io::Error::other)?;
    let mut command = tokio::process::Command::new(program.ok_or(io::ErrorKind::NotFound)?.path());
    command
        .env_clear()
        .envs(&engine.env)
        .env("TMPDIR", scratch.path())
        .current_dir(scratch.path());
    command
        .env("TF_PLUGIN_MAGIC_COOKIE", MAGIC_COOKIE)
        .env("PLUGIN_PROTOCOL_VERSIONS", "5,6");
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()?;
    let mut greeting = String::new();
    BufReader::new(child.stdout.as_mut().ok_or(io::ErrorKind::BrokenPipe)?)
        .read_line(&mut greeting)
        .await?;
    let [_, protocol, "unix", socket, ..] = greeting.split('|').collect::<Vec<_>>()[..] else {
        return Err(io::Error::other("the provider gave no address"));
    };
    let keep = |name: &str, bytes: &[u8]| {
        crate::write_whole(&folder.join(name), bytes, 0o400).map_err(io::Error::other)
    };
    for (number, (method, _)) in methods(protocol.parse().map_err(io::Error::other)?)
        .into_iter()
        .enumerate()
    {
        keep(
            &number.to_string(),
            &grpc::call(socket, &method)
                .await
                .map_err(io::Error::other)?,
        )?;
    }
    keep("protocol", protocol.as_bytes())
}
