//! Keeps a state that the engine could not write to its backend.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use yiac_engine::{State, Stranded};
use yiac_error::Error;
use yiac_plan::{Problem, Redactor};

use crate::apply::ApplyOptions;
use crate::{Connected, Session, Target};

/// The pauses, in seconds, before each try at saving a state that the engine could not.
const PUSH_PAUSES: [u64; 4] = [0, 2, 5, 10];

impl Session<'_> {
    /// Gives the state, unless it is lost, and what became of it.
    pub(super) async fn rescue_state(
        &self,
        target: &Target<'_>,
        stack: &mut Connected,
        stranded: Stranded,
        apply_options: &ApplyOptions,
    ) -> (Option<State>, Problem) {
        let Stranded::Whole { bytes, path } = stranded else {
            let message = "The state could not be saved, and the engine left no whole copy of it.";
            return (
                None,
                Problem::new(
                    message,
                    "Give each resource that this apply made an `import_id`.",
                ),
            );
        };
        let state = State(serde_json::from_slice(&bytes).unwrap_or_default());
        stack.secrets.learn_state(&state.0);
        if let Some(path) = &path
            && self.push_again(target, stack, path).await
        {
            stack.workspace.discard_stranded_state();
            let _ = std::fs::remove_file(path);
            let message = "The engine could not write its state, but a later try saved it.";
            return (
                Some(state),
                Problem::new(message, "Nothing is lost. Run again."),
            );
        }
        let push = format!("`yiac run {} -- state push FILE`", target.id());
        let key = target
            .resolved()
            .ok()
            .and_then(|resolved| resolved.settings.recovery_key.as_deref());
        let encrypted = apply_options
            .rescue_dir
            .as_deref()
            .zip(key)
            .map(|(dir, key)| encrypt(&bytes, key, dir, target.id()));
        let import = "give each resource above an `import_id`";
        let help = match (encrypted, path) {
            (Some(Ok(name)), path) => {
                stack.workspace.discard_stranded_state();
                path.into_iter()
                    .for_each(|path| drop(std::fs::remove_file(path)));
                format!(
                    "Take `{name}` from this job's artifact, decrypt it with `age`, and save it with {push}."
                )
            }
            (_, Some(path)) => {
                let otherwise = match target.resolved().is_ok_and(|it| it.backend.is_local()) {
                    true => {
                        "If the local state's own file was cut short, delete it first".to_owned()
                    }
                    false => format!("If that machine is gone, {import}"),
                };
                format!(
                    "It is in {}; save it with {push}. {otherwise}.",
                    path.display()
                )
            }
            (_, None) => format!("No disk here had room for it. Free some space, and {import}."),
        };
        let redactor = stack.redactor();
        let known: HashSet<_> = instances(stack, &stack.state, &redactor).collect();
        let new: Vec<_> = instances(stack, &state, &redactor)
            .filter(|instance| !known.contains(instance))
            .collect();
        let message =
            "The state could not be saved, so the backend does not know of these resources.";
        (
            Some(state),
            Problem {
                detail: redactor.text(&new.join("\n")),
                ..Problem::new(message, help)
            },
        )
    }

    async fn push_again(&self, target: &Target<'_>, stack: &Connected, path: &Path) -> bool {
        for pause in PUSH_PAUSES {
            tokio::time::sleep(Duration::from_secs(pause)).await;
            self.say(target.id(), "saving the state again");
            if stack.workspace.push_state(path).await.is_ok() {
                return true;
            }
        }
        false
    }
}

/// Each managed resource of a state, as its name and its ID in the cloud.
fn instances(
    stack: &Connected,
    state: &State,
    redactor: &Redactor,
) -> impl Iterator<Item = String> {
    state.instances().map(|it| {
        format!(
            "{} is {}",
            stack.label(&it.address.redact_address(redactor)),
            it.fields["attributes"]["id"]
        )
    })
}

/// Writes `state` to `dir`, readable only with the private half of `key`, and gives the file's name.
fn encrypt(state: &[u8], key: &str, dir: &Path, stack: &str) -> Result<String, Error> {
    let recipient: age::x25519::Recipient = key.parse().map_err(|why| Error::failed(why, ""))?;
    let name = format!("{}.tfstate.age", stack.replace('/', "--"));
    let encrypted = age::encrypt(&recipient, state).map_err(|error| Error::failed(error, ""))?;
    yiac_engine::write_whole(&dir.join(&name), &encrypted, 0o644)
        .map(|()| name)
        .map_err(|error| Error::failed(error, ""))
}
