//! `output`, `run`, `unlock` and `migrate`.

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use yiac_error::Error;
use yiac_exec::{LocationCache, Phase, Target, migrate};
use yiac_plan::Safe;
use yiac_stack::output_name;
use yiac_types::StackId;

use crate::{Request, commit};

/// The engine's commands that cannot change state or the cloud.
const READ_ONLY: [&str; 10] = [
    "plan",
    "show",
    "output",
    "validate",
    "providers",
    "graph",
    "version",
    "state list",
    "state show",
    "state pull",
];

impl<'a> Request<'a> {
    /// Each stack's outputs by entry, redacted.
    pub async fn outputs(&self) -> Result<Vec<(&'a StackId, Value)>, Error> {
        let session = self.session(Phase::Plan)?;
        let read = async |&at: &usize| {
            let target = Target::new(self.consumer, at);
            let outputs = session.open(&target).await?.outputs(&session).await?;
            self.progress.finish(target.id(), &Safe::default());
            let named = outputs
                .as_object()
                .into_iter()
                .flatten()
                .map(|(name, value)| (output_name(name).unwrap_or(name.clone()), value.clone()));
            Ok((target.id(), named.collect()))
        };
        session.each(&self.stacks, read).await.into_iter().collect()
    }

    /// Runs the engine itself in the prepared root, and gives its exit code.
    pub async fn run(&self, args: &[String]) -> Result<i32, Error> {
        if !READ_ONLY.iter().any(|command| {
            command
                .split(' ')
                .eq(args.iter().take(command.split(' ').count()))
        }) {
            self.guard_production()?;
        }
        let (target, session) = (
            Target::new(self.consumer, self.only()?),
            self.session(Phase::Plan)?,
        );
        let stack = session.open(&target).await?.prepare(&session).await?;
        self.progress.finish(target.id(), &Safe::default());
        let args: Vec<_> = args.iter().map(String::as_str).collect();
        Ok(stack.attach(&session, &args).await?)
    }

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

    /// Copies the state from where the settings at `reference` keep it, or else from where this checkout last saw it.
    pub async fn migrate(&self, reference: Option<&str>) -> Result<Safe, Error> {
        self.guard_production()?;
        let target = Target::new(self.consumer, self.only()?);
        let remembered =
            LocationCache::load(self.consumer).previous_location(self.consumer, target.at);
        let remembered = remembered.filter(|previous_location| {
            reference.is_none() && previous_location.id == *target.id()
        });
        let reference = reference.unwrap_or("HEAD");
        let previous_location = remembered.map_or_else(
            || target.at_commit(&commit(self.consumer, self.host, reference)?, self.host),
            Ok,
        )?;
        let (from, to) = (
            previous_location.backend.location(),
            target.resolved()?.backend.location(),
        );
        if from == to {
            return Err(Error::usage(
                format!("{reference} also keeps this state at {to}"),
                "Name a commit from before the change.",
            ));
        }
        migrate(&self.session(Phase::Apply)?, &target, &previous_location).await?;
        self.progress.finish(target.id(), &Safe::default());
        Ok(Safe::from_input(format!(
            "Copied the state from {from} to {to}. The old copy is still there; delete it once the change has applied."
        )))
    }
}
