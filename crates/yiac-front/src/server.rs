//! Listens for the engine during one command, and keeps what its connections share.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::convert::Infallible;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http2::Builder;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use serde_json::{Value, json};
use tokio::net::{UnixListener, UnixStream};
use tokio::task::JoinSet;
use yiac_types::Caller;

use crate::connection::{Client, Connection};
use crate::process::{HEADER_BYTES, Process};
use crate::{ObjectKey, Recording, Surroundings};

/// The variable that tells the engine where its providers are already running.
pub const VARIABLE: &str = "TF_REATTACH_PROVIDERS";

/// How long to wait when a connection cannot be taken, as when too many files are open.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// A provider that has been verified, and that the front may start.
pub struct Package {
    /// As in a lock file: `HOST/NAMESPACE/TYPE`.
    pub address: String,
    pub version: String,
    pub program: PathBuf,
    pub recording: Recording,
}

/// Looks at the code that an engine has loaded. Gives every word that may name a type, or why the front must not serve it.
pub type Survey = Arc<dyn Fn(&Surroundings) -> Result<HashSet<String>, String> + Send + Sync>;

/// What the front does for one command.
pub struct Rules {
    pub survey: Survey,
    /// Whether the command will need the real providers, which then start while the engine is still loading.
    pub starts_providers: bool,
    /// The objects whose refresh is skipped.
    pub unrefreshed: HashSet<ObjectKey>,
    pub callers: Vec<Caller>,
}

/// What happened during the command. A crash report may quote a secret.
#[derive(Default)]
pub struct Outcome {
    /// Why the front did not serve a call, if there was one.
    pub fault: Option<String>,
    /// Whether the engine got as far as configuring a provider.
    pub has_configured: bool,
    pub skipped_refreshes: usize,
    /// The values in lookups of the caller that are the apply identity's.
    pub apply_identity: BTreeSet<String>,
    /// The address of each provider that died, and what it printed.
    pub crashes: Vec<(String, String)>,
}

pub(crate) struct Shared {
    pub rules: Rules,
    outcome: Mutex<Outcome>,
    /// By process ID. A hook of Terragrunt's may run a second engine.
    clients: Mutex<HashMap<i32, Arc<Client>>>,
    /// With each one's address.
    processes: Mutex<Vec<(String, Arc<Process>)>>,
}

/// Serves until it is stopped. If it is dropped instead, its providers are killed.
pub struct Front {
    shared: Arc<Shared>,
    listeners: JoinSet<()>,
}

/// Nothing that holds one of these locks can leave its value half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn socket(sockets: &Path, at: usize) -> PathBuf {
    sockets.join(at.to_string())
}

/// The value of [`VARIABLE`] that leads the engine to a front which was started with these arguments.
pub fn addresses(packages: &[Arc<Package>], sockets: &Path) -> String {
    let one = |(at, package): (usize, &Arc<Package>)| {
        let how = json!({
            "Protocol": "grpc",
            "ProtocolVersion": package.recording.protocol,
            "Addr": { "Network": "unix", "String": socket(sockets, at).to_string_lossy() },
            "Pid": std::process::id(),
            // Or the engine would end that process when it is done.
            "Test": true,
        });
        (package.address.clone(), how)
    };
    Value::from_iter(packages.iter().enumerate().map(one)).to_string()
}

impl Front {
    /// `sockets` is an empty folder that only this user can enter.
    pub fn start(packages: &[Arc<Package>], rules: Rules, sockets: &Path) -> io::Result<Self> {
        let shared = Arc::new(Shared {
            rules,
            outcome: Mutex::default(),
            clients: Mutex::default(),
            processes: Mutex::default(),
        });
        let mut listeners = JoinSet::new();
        for (at, package) in packages.iter().enumerate() {
            let listener = UnixListener::bind(socket(sockets, at))?;
            listeners.spawn(listen(listener, package.clone(), shared.clone()));
        }
        Ok(Self { shared, listeners })
    }

    /// For once the engine has ended.
    pub async fn stop(mut self) -> Outcome {
        self.listeners.shutdown().await;
        let processes = std::mem::take(&mut *lock(&self.shared.processes));
        let end = async |(address, it): (String, Arc<Process>)| Some((address, it.end().await?));
        let crashes = JoinSet::from_iter(processes.into_iter().map(end));
        let crashes = crashes.join_all().await.into_iter().flatten().collect();
        Outcome {
            crashes,
            ..std::mem::take(&mut *self.shared.outcome())
        }
    }
}

impl Shared {
    pub fn outcome(&self) -> MutexGuard<'_, Outcome> {
        lock(&self.outcome)
    }

    /// Holds a provider until the command ends. The engine never says that it is done with one that it did not start.
    pub fn keep(&self, package: &Package, process: Arc<Process>) {
        lock(&self.processes).push((package.address.clone(), process));
    }

    fn client_at(&self, stream: &UnixStream) -> io::Result<Arc<Client>> {
        let pid = stream.peer_cred()?.pid();
        let pid = pid.ok_or(io::ErrorKind::Unsupported)?;
        let mut clients = lock(&self.clients);
        if let Some(known) = clients.get(&pid) {
            return Ok(known.clone());
        }
        let client = Arc::new(Client::new(Surroundings::of(pid)?));
        clients.insert(pid, client.clone());
        Ok(client)
    }
}

async fn listen(listener: UnixListener, package: Arc<Package>, shared: Arc<Shared>) {
    let mut tasks = JoinSet::new();
    loop {
        // To end here would also end the connections that are open, in the middle of an apply.
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        let client = shared.client_at(&stream);
        let client = client.map_err(|error| format!("the engine's process was not read: {error}"));
        let connection = Arc::new(Connection::new(shared.clone(), package.clone(), client));
        if shared.rules.starts_providers {
            tasks.spawn(connection.clone().start_early());
        }
        tasks.spawn(serve(stream, connection));
    }
}

async fn serve(stream: UnixStream, connection: Arc<Connection>) {
    let service = service_fn(move |request: http::Request<Incoming>| {
        let connection = connection.clone();
        async move { Ok::<_, Infallible>(connection.answer(request.map(BodyExt::boxed)).await) }
    });
    let mut builder = Builder::new(TokioExecutor::new());
    builder
        .max_concurrent_streams(None)
        .max_header_list_size(HEADER_BYTES);
    // The engine ends without a goodbye, and first opens a connection only to see that we are there.
    let _ = builder
        .serve_connection(TokioIo::new(stream), service)
        .await;
}
