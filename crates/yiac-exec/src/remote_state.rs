//! Learns the secrets of the states that a stack's own `terraform_remote_state` blocks read.
//!
//! That data source drops every mark, so a sensitive output would otherwise show in the stack that reads it.

use futures::future::join_all;
use serde_json::Value;
use yiac_engine::{Engine, State, Workspace};
use yiac_plan::{RemoteState, Safe};

use crate::Connected;

/// Reads a state in a folder of its own, and changes nothing.
pub(super) async fn pull(
    engine: Engine,
    backend: &str,
    settings: &Value,
) -> Result<State, yiac_engine::Error> {
    let scratch = yiac_engine::private_temp()?;
    Workspace::open(
        Engine {
            terragrunt: None,
            ..engine
        },
        scratch.path().to_owned(),
    )?
    .connect(backend, settings)
    .await
}

impl Connected {
    pub async fn learn_remote_states(&mut self, read: Vec<RemoteState>) {
        let pull_one = async |remote: &RemoteState| {
            let (mut engine, mut settings) =
                (self.workspace.engine.clone(), remote.settings.clone());
            engine.env.extend(
                remote
                    .workspace
                    .iter()
                    .map(|name| ("TF_WORKSPACE".into(), name.into())),
            );
            if let Some(path) = settings["path"]
                .as_str()
                .filter(|_| remote.backend == "local")
            {
                settings["path"] = self.workspace.folder().join(path).to_string_lossy().into();
            }
            pull(engine, &remote.backend, &settings).await
        };
        let states = join_all(read.iter().map(pull_one)).await;
        for (remote, state) in read.iter().zip(states) {
            match state {
                Ok(State(state)) if !state.is_null() => self.secrets.learn_state(&state),
                _ => {
                    self.secrets.add_marked(&remote.outputs);
                    self.notes.push(Safe::from_input(format!(
                        "The state behind `{}` could not be read for its marks, so all its outputs are hidden.",
                        remote.address
                    )));
                }
            }
        }
    }
}
