//! Learns the secrets of the states that a stack's own `terraform_remote_state` blocks read.
//!
//! That data source drops every mark, so a sensitive output would otherwise show in the stack that reads it.

use futures::future::join_all;
use yiac_plan::{RemoteState, Safe};

use crate::stage::WorkArea;
use crate::state::pull;

/// Gives a note for each state that could not be read, all of whose outputs then count as secret.
pub async fn learn_remote_states(area: &mut WorkArea, remotes: &[RemoteState]) -> Vec<Safe> {
    let pull_one = async |remote: &RemoteState| {
        let (mut engine, mut settings) = (area.workspace.engine.clone(), remote.settings.clone());
        if let Some(name) = &remote.workspace {
            engine.env.insert("TF_WORKSPACE".into(), name.into());
        }
        if let Some(path) = settings["path"]
            .as_str()
            .filter(|_| remote.backend == "local")
        {
            settings["path"] = area.workspace.folder().join(path).to_string_lossy().into();
        }
        pull(engine, &remote.backend, &settings).await
    };
    let states = join_all(remotes.iter().map(pull_one)).await;
    let mut notes = Vec::new();
    for (remote, state) in remotes.iter().zip(states) {
        match state {
            Ok(state) if state.exists() => state.add_secrets_to(&mut area.secrets),
            _ => {
                area.secrets.add_marked(&remote.outputs);
                notes.push(Safe::from_input(format!(
                    "The state behind `{}` could not be read for its marks, so all its outputs are hidden.",
                    remote.address
                )));
            }
        }
    }
    notes
}
