//! Routes the calls of one connection, which the engine takes for one instance of a provider.
//!
//! An instance that is configured has a real provider to itself, which keeps accounts apart. The others only validate
//! and call functions, so they share a spare one, which the next instance to be configured then takes.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};

use prost::Message;
use tokio::sync::OnceCell;

use crate::caller::Lookup;
use crate::grpc::{self, Received, Request, Response, Status};
use crate::messages::{
    Call, ReadDataRequest, ReadDataResponse, ReadResourceRequest, ReadResourceResponse,
    schema_method,
};
use crate::object::Object;
use crate::process::Process;
use crate::server::{Shared, lock};
use crate::{ObjectKey, Package, Surroundings};

/// A real provider, which starts when it is first wanted.
type Slot = Arc<OnceCell<Result<Arc<Process>, String>>>;

/// One process of the engine.
pub(crate) struct Client {
    surroundings: Surroundings,
    words: OnceCell<Result<HashSet<String>, String>>,
    /// By the provider's address.
    spares: Mutex<HashMap<String, Slot>>,
}

pub(crate) struct Connection {
    shared: Arc<Shared>,
    package: Arc<Package>,
    client: Result<Arc<Client>, String>,
    /// Once it is being configured.
    own: OnceLock<Slot>,
}

/// Why a call has no answer.
enum Unanswered {
    /// The front cannot serve this engine.
    Fault(String),
    /// The provider or the engine went away.
    Broken,
}

impl From<hyper::Error> for Unanswered {
    fn from(_: hyper::Error) -> Self {
        Self::Broken
    }
}

impl From<&String> for Unanswered {
    fn from(why: &String) -> Self {
        Self::Fault(why.clone())
    }
}

impl Client {
    pub fn new(surroundings: Surroundings) -> Self {
        Self {
            surroundings,
            words: OnceCell::new(),
            spares: Mutex::default(),
        }
    }
}

impl Connection {
    pub fn new(
        shared: Arc<Shared>,
        package: Arc<Package>,
        client: Result<Arc<Client>, String>,
    ) -> Self {
        Self {
            shared,
            package,
            client,
            own: OnceLock::new(),
        }
    }

    /// Starts the engine's first provider of this kind. Later ones start when they are called.
    pub async fn start_early(self: Arc<Self>) {
        let is_first = |it: &Arc<Client>| !lock(&it.spares).contains_key(&self.package.address);
        if self.client.as_ref().is_ok_and(is_first) {
            // The call that needs it reports a failure.
            let _ = self.provider().await;
        }
    }

    pub async fn answer(&self, request: Request) -> Response {
        self.route(request).await.unwrap_or_else(|unanswered| {
            if let Unanswered::Fault(why) = unanswered {
                self.shared.outcome().fault.get_or_insert(why);
            }
            grpc::refusal(Status::Unavailable)
        })
    }

    async fn route(&self, request: Request) -> Result<Response, Unanswered> {
        let call = Call::of(request.uri().path());
        match call {
            // The engine drops a connection that has had no open call for 30 minutes, as in a long apply. It then
            // makes a new one, which nothing ties to the provider that it configured.
            Call::Prints => return Ok(grpc::silent_stream()),
            Call::Housekeeping => return Ok(grpc::refusal(Status::Unimplemented)),
            // The spare would use whatever account its environment names.
            _ if call.needs_configuration() && self.own.get().is_none() => {
                let address = &self.package.address;
                return Err(Unanswered::Fault(format!(
                    "the engine lost its connection to {address}"
                )));
            }
            _ => {}
        }
        let (client, recording) = (self.client.as_ref()?, &self.package.recording);
        let words = self.words(client).await?;
        let is_replayed = || recording.is_replayed_in(&client.surroundings);
        match call {
            Call::Schema if is_replayed() => Ok(grpc::answer(&recording.schema_of(words))),
            Call::IdentitySchemas if is_replayed() => Ok(match recording.identities_of(words) {
                Some(identities) => grpc::answer(&identities),
                None => grpc::refusal(Status::Unimplemented),
            }),
            // It has nothing under way, and the spare is not its own to stop.
            Call::Stop if self.own.get().is_none() => Ok(grpc::answer(&[])),
            Call::Configure => {
                self.own.get_or_init(|| self.take_spare(client));
                self.shared.outcome().has_configured = true;
                self.forward(request).await
            }
            Call::ReadResource if !self.shared.rules.unrefreshed.is_empty() => {
                self.refresh(request).await
            }
            Call::ReadData if !self.shared.rules.callers.is_empty() => {
                self.read_data(request).await
            }
            _ => self.forward(request).await,
        }
    }

    async fn words<'c>(&self, client: &'c Arc<Client>) -> Result<&'c HashSet<String>, Unanswered> {
        let survey = || async {
            let (survey, client) = (self.shared.rules.survey.clone(), client.clone());
            let surveyed = tokio::task::spawn_blocking(move || survey(&client.surroundings));
            surveyed.await.map_err(|error| error.to_string())?
        };
        Ok(client.words.get_or_init(survey).await.as_ref()?)
    }

    fn take_spare(&self, client: &Client) -> Slot {
        let mut spares = lock(&client.spares);
        std::mem::take(spares.entry(self.package.address.clone()).or_default())
    }

    async fn provider(&self) -> Result<Arc<Process>, Unanswered> {
        let client = self.client.as_ref()?;
        let slot = self.own.get().cloned().unwrap_or_else(|| {
            let mut spares = lock(&client.spares);
            let spare = spares.entry(self.package.address.clone());
            spare.or_default().clone()
        });
        let start = || async {
            let started = self.start(&client.surroundings).await;
            started.map_err(|error| format!("{} did not start: {error}", self.package.address))
        };
        Ok(slot.get_or_init(start).await.as_ref()?.clone())
    }

    async fn start(&self, surroundings: &Surroundings) -> std::io::Result<Arc<Process>> {
        tracing::debug!("starting the provider {}", self.package.address);
        let process = Arc::new(Process::start(&self.package.program, surroundings).await?);
        self.shared.keep(&self.package, process.clone());
        if self.package.recording.must_ask_first() {
            process.call(&schema_method(process.protocol), &[]).await?;
        }
        Ok(process)
    }

    async fn forward(&self, request: Request) -> Result<Response, Unanswered> {
        Ok(self.provider().await?.forward(request).await?)
    }

    async fn refresh(&self, request: Request) -> Result<Response, Unanswered> {
        let (head, body) = request.into_parts();
        let received = Received::from(body).await?;
        let is_skipped = |read: &ReadResourceRequest| {
            let object = read.state.as_ref().and_then(Object::decode);
            let key = object.map(|it| ObjectKey::new(&read.kind, it.texts()));
            key.is_some_and(|key| self.shared.rules.unrefreshed.contains(&key))
        };
        let Some(read) = received.decode().filter(is_skipped) else {
            let request = Request::from_parts(head, received.into_body());
            return self.forward(request).await;
        };
        self.shared.outcome().skipped_refreshes += 1;
        let unchanged = ReadResourceResponse {
            state: read.state,
            private: read.private,
            identity: read.identity,
        };
        Ok(grpc::answer(&unchanged.encode_to_vec()))
    }

    async fn read_data(&self, request: Request) -> Result<Response, Unanswered> {
        let (head, body) = request.into_parts();
        let received = Received::from(body).await?;
        let lookup = received.decode::<ReadDataRequest>();
        let lookup = lookup.and_then(|read| Lookup::of(&read.kind));
        let request = Request::from_parts(head, received.into_body());
        let response = self.forward(request).await?;
        let Some(lookup) = lookup.filter(|_| !grpc::has_ended(response.headers())) else {
            return Ok(response);
        };
        let (head, body) = response.into_parts();
        let received = Received::from(body).await?;
        Ok(match self.with_apply_identity(lookup, &received).await {
            Some(changed) => grpc::answer(&changed.encode_to_vec()),
            None => Response::from_parts(head, received.into_body()),
        })
    }

    /// `None` if the answer is about someone else.
    async fn with_apply_identity(
        &self,
        lookup: Lookup,
        received: &Received,
    ) -> Option<ReadDataResponse> {
        let mut answer: ReadDataResponse = received.decode()?;
        let mut found = Object::decode(answer.state.as_ref()?)?;
        let process = self.provider().await.ok()?;
        for caller in &self.shared.rules.callers {
            let provider = (&*process, &self.package.recording);
            let values = lookup.for_apply(&found, caller, provider).await;
            if values.is_empty() {
                continue;
            }
            for (name, value) in values {
                found.set(name, &value);
                self.shared.outcome().apply_identity.insert(value);
            }
            answer.state = Some(found.encode()?);
            return Some(answer);
        }
        None
    }
}
