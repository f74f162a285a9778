//! Keeps a state that the engine could not write to its backend.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use backon::Retryable;
use yiac_engine::{State, Stranded};
use yiac_error::Error;
use yiac_plan::{Problem, Redactor};

use crate::{ApplyOptions, Prepared, Session};

/// The pauses, in seconds, between the tries at saving a state that the engine could not.
const PUSH_PAUSES: [u64; 3] = [2, 5, 10];

/// Gives the state, unless it is lost, and what became of it.
pub(super) async fn rescue_state(
    session: &Session<'_>,
    stack: &mut Prepared<'_>,
    stranded: Stranded,
    options: &ApplyOptions,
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
    let state = State::parse(bytes.clone()).await.unwrap_or_default();
    state.add_secrets_to(stack.secrets_mut());
    let target = stack.target();
    if let Some(path) = &path
        && push_again(session, stack, path).await
    {
        stack.workspace().discard_stranded_state();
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
    let encrypted = options
        .rescue_dir
        .as_deref()
        .zip(key)
        .map(|(dir, key)| encrypt(&bytes, key, dir, target.id()));
    let import = "give each resource above an `import_id`";
    let help = match (encrypted, path) {
        (Some(Ok(name)), path) => {
            stack.workspace().discard_stranded_state();
            path.into_iter()
                .for_each(|path| drop(std::fs::remove_file(path)));
            format!(
                "Take `{name}` from this job's artifact before any re-run, decrypt it with `age`, and save it with {push}."
            )
        }
        (_, Some(path)) => {
            let otherwise = match target.resolved().is_ok_and(|it| it.backend.is_local()) {
                true => "If the local state's own file was cut short, delete it first".to_owned(),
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
    let known: HashSet<_> = instances(stack, stack.state(), &redactor).collect();
    let new: Vec<_> = instances(stack, &state, &redactor)
        .filter(|instance| !known.contains(instance))
        .collect();
    let message = "The state could not be saved, so the backend does not know of these resources.";
    (
        Some(state),
        Problem {
            detail: redactor.text(&new.join("\n")),
            ..Problem::new(message, help)
        },
    )
}

async fn push_again(session: &Session<'_>, stack: &Prepared<'_>, path: &Path) -> bool {
    let push = || async {
        session.say(stack.target().id(), "saving the state again");
        stack.workspace().push_state(path).await
    };
    push.retry(PUSH_PAUSES.map(Duration::from_secs).into_iter())
        .await
        .is_ok()
}

/// Each managed resource of a state, as its name and its ID in the cloud.
fn instances(stack: &Prepared, state: &State, redactor: &Redactor) -> impl Iterator<Item = String> {
    state.instances().map(|it| {
        format!(
            "{} is {}",
            stack.label(&it.address.redact_address(redactor)),
            it.attributes()["id"]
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
