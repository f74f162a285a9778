//! Keeps a stack from being planned against empty state after its folder or its backend moved.

use yiac_error::Error;
use yiac_pipeline::PreviousLocation;
use yiac_stack::StackSource;

use super::location_cache::remember;
use crate::{Failure, Opened, Session, Target};

pub async fn check_relocation(
    session: &Session<'_>,
    stack: &mut Opened<'_>,
) -> Result<(), Failure> {
    let (target, has_resources) = (stack.target().clone(), stack.state().has_resources());
    if let Some(previous) = &target.previous_location {
        if target.is_deleted(session.consumer) {
            // A deleted stack's `previous_location` is what it seems to have become.
            return if has_resources {
                Err(renamed(&previous.id, &target).into())
            } else {
                Ok(())
            };
        }
        let is_old_state_reachable =
            target.stack().source.existing().is_none() && !previous.backend.needs_own_code();
        if is_old_state_reachable {
            compare_with_old_state(session, stack, previous).await?;
        } else if !has_resources {
            let message = format!(
                "its state is empty, but seems to have been at {}",
                previous.backend.location()
            );
            let help = "Move the state there first, with the engine's `init -migrate-state`, or put the backend back.";
            return Err(Error::blocked(message, help).into());
        }
    }
    Ok(remember(session.consumer, &target)?)
}

/// Refuses to go on unless the stack's state continues the one at `previous`, or that one is empty.
async fn compare_with_old_state(
    session: &Session<'_>,
    stack: &mut Opened<'_>,
    previous: &PreviousLocation,
) -> Result<(), Failure> {
    let is_left_behind = match stack.connect_to(session, &previous.backend).await {
        Ok(old) => old.state().has_resources() && !stack.state().continues(old.state()),
        // The old backend may be gone once the state has moved.
        Err(_) if stack.state().has_resources() => false,
        Err(failure) => return Err(failure),
    };
    if !is_left_behind {
        return stack.reconnect(session).await;
    }
    let id = stack.target().id();
    if previous.id != *id {
        return Err(moved(id, &previous.id, &in_settings(id)).into());
    }
    let message = format!(
        "its state is at {}, but its settings now name {}",
        previous.backend.location(),
        stack.target().resolved()?.backend.location()
    );
    let help = format!(
        "Copy the state there with `yiac migrate {id} --from REF`, where REF has the old settings, or put them back."
    );
    Err(Error::blocked(message, help).into())
}

fn in_settings(id: &str) -> String {
    format!("environments/{id}/common_vars.yaml")
}

fn renamed(new: &str, old: &Target) -> Error {
    let place = match old.stack().source {
        StackSource::Yaml => in_settings(new),
        StackSource::RootModule(_) | StackSource::TerragruntUnit(_) => {
            "an entry of its own under `stacks`, with the same backend".into()
        }
    };
    moved(new, old.id(), &place)
}

fn moved(new: &str, old: &str, place: &str) -> Error {
    let help = format!(
        "To keep its resources, put `id: {old}` in {place}. To replace them, remove the old stack and add the new one in separate changes."
    );
    Error::blocked(
        format!("`{old}` seems to have moved to `{new}`, which would start from empty state"),
        help,
    )
}
