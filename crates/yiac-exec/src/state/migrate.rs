//! Moves a stack's state to the backend that its settings now name.

use yiac_error::Error;
use yiac_pipeline::PreviousLocation;
use yiac_types::CommitId;

use super::location_cache::remember;
use crate::{Session, Target};

impl Target<'_> {
    /// Where its state was at a commit.
    pub fn at_commit(
        &self,
        commit: &CommitId,
        host: &yiac_host::Host,
    ) -> Result<PreviousLocation, Error> {
        let then = self.consumer.at_commit(commit, host)?;
        let help = "Move the folder and the backend in separate changes.";
        let at = then.graph.find(self.id()).ok_or_else(|| {
            Error::usage(format!("{commit:.7} has no stack `{}`", self.id()), help)
        })?;
        Ok(PreviousLocation {
            id: self.id().to_owned(),
            backend: then.resolved(at)?.backend.clone(),
        })
    }
}

/// Copies a stack's state from where it was to where its settings now say. The old copy stays.
pub async fn migrate(
    session: &Session<'_>,
    target: &Target<'_>,
    previous: &PreviousLocation,
) -> Result<(), Error> {
    if target.stack().source.existing().is_some() {
        return Err(Error::usage(
            "this stack keeps its own backend",
            "Move its state with the engine's `init -migrate-state`.",
        ));
    }
    let mut stack = session.open(target).await?;
    let old = stack.connect_to(session, &previous.backend).await?;
    if !old.state().has_resources() {
        return Err(Error::usage(
            format!("there is no state at {}", previous.backend.location()),
            "Name the commit that was last applied.",
        ));
    }
    if let Some(lock) = stack.lock(session).await? {
        return Err(Error::blocked(
            format!(
                "{} holds the lock on the old state",
                lock.holder.redact(&stack.redactor())
            ),
            "Wait for that apply to end.",
        ));
    }
    stack.reconnect(session).await?;
    if !stack.state().continues(old.state()) {
        let adopted = stack.area().workspace.adopt(old.state()).await;
        adopted.map_err(|error| stack.explain(session, &error))?;
    }
    remember(session.consumer, target)
}
