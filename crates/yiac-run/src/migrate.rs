//! `migrate`.

use yiac_error::Error;
use yiac_exec::{LocationCache, Phase, Target, migrate};
use yiac_plan::Safe;

use crate::Request;
use crate::request::commit;

impl Request<'_> {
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
