//! Reads the state in a backend whose settings are known.

use std::sync::LazyLock;

use serde_json::Value;
use yiac_config::Backend;
use yiac_engine::{Engine, Launcher, Message, State, Workspace};

use crate::stage::WorkArea;
use crate::{Failure, Phase, Session};

/// What a backend gave when it was asked for a stack's state.
pub enum Stored {
    Read(State),
    /// There is none. The azurerm and gcs backends then write one at once, which a plan identity may not do.
    FirstWriteRefused,
    /// What it will have once other stacks have handed over the objects that move here.
    Expected(State),
}

impl Stored {
    pub fn state(&self) -> &State {
        static NONE: LazyLock<State> = LazyLock::new(State::default);
        match self {
            Self::Read(state) | Self::Expected(state) => state,
            Self::FirstWriteRefused => &NONE,
        }
    }
}

/// Points the work folder at `backend`, and reads its state. An error is redacted with the secrets of `known` too.
pub async fn connect(
    session: &Session<'_>,
    area: &mut WorkArea,
    backend: &Backend,
    known: &State,
) -> Result<Stored, Failure> {
    let local_base = session.host.local_state();
    let mut arguments = backend.arguments(&local_base);
    if let Some(account) = &backend.account {
        for (name, value) in session
            .credentials()
            .sign_in(account, area)
            .await?
            .arguments
        {
            arguments[name] = value;
        }
    }
    let read = async {
        if backend.is_local() {
            yiac_engine::private_dir(&local_base)?;
        }
        area.workspace
            .connect(backend.kind.as_str(), &arguments)
            .await
    };
    let only_plans = session.credentials().phase() == Phase::Plan;
    match read.await {
        Ok(state) => Ok(Stored::Read(state)),
        Err(error)
            if only_plans && error.messages().iter().any(Message::is_refused_first_write) =>
        {
            Ok(Stored::FirstWriteRefused)
        }
        Err(error) => Err(area.explain(session, &error, None, known)),
    }
}

/// Reads a state in a folder of its own, and changes nothing.
pub async fn pull(
    mut engine: Engine,
    backend: &str,
    settings: &Value,
) -> Result<State, yiac_engine::Error> {
    engine.launcher = Launcher::Direct;
    let scratch = yiac_engine::private_temp()?;
    let workspace = Workspace::open(engine, scratch.path().to_owned())?;
    workspace.connect(backend, settings).await
}
