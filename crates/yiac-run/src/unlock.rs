//! `unlock`.

use jiff::{SignedDuration, Timestamp};
use yiac_error::Error;
use yiac_exec::{Phase, Target};
use yiac_plan::Safe;

use crate::Request;

impl Request<'_> {
    /// Releases the state's lock if it is at least `minimum` old, and says what was done.
    pub async fn unlock(&self, minimum: SignedDuration) -> Result<Safe, Error> {
        let (target, session) = (
            Target::new(self.consumer, self.only()?),
            self.session(Phase::Apply)?,
        );
        if target.resolved()?.backend.is_local() {
            return Ok(Safe::literal(
                "Local state is unlocked when the process that locked it ends, so there is nothing to release.",
            ));
        }
        let stack = session.open(&target).await?;
        let lock = stack.lock(&session).await;
        let lock = lock.map_err(|failure| Error::Blocked(failure.problems().remove(0).into()))?;
        self.progress.finish(target.id(), &Safe::default());
        let Some(lock) = lock else {
            return Ok(Safe::from_input(format!("{} is not locked.", target.id())));
        };
        let redactor = stack.redactor();
        let (id, holder) = (lock.id.redact(&redactor), lock.holder.redact(&redactor));
        let age = lock.created.map(|created| {
            SignedDuration::from_secs(Timestamp::now().duration_since(created).as_secs())
        });
        let age = age.ok_or_else(|| {
            Error::blocked(
                format!("cannot tell the age of lock {id}"),
                "Inspect it in the backend.",
            )
        })?;
        let held = format!("lock {id}, taken by {holder} {age:#} ago");
        if age < minimum {
            return Err(Error::blocked(
                format!("{held}, may belong to a live run"),
                "If you know that run is dead, pass a shorter `--older-than`.",
            ));
        }
        stack.unlock(&session, &lock).await?;
        Ok(Safe::from_input(format!("Released {held}.")))
    }
}
