//! `drift --accept`.

use yiac_accept::Outcome;
use yiac_error::Error;
use yiac_exec::Phase;

use crate::{PlanMode, Request};

impl Request<'_> {
    /// Writes the chosen stacks' drifted values into their YAML. It notifies no channel.
    pub async fn accept_drift(&self, dry_run: bool) -> Result<Outcome, Error> {
        let targets = self.targets(PlanMode::Normal).await?;
        let outcome = yiac_accept::accept(&self.session(Phase::Plan)?, targets).await?;
        if !dry_run {
            outcome.files.write(&self.consumer.root)?;
        }
        Ok(outcome)
    }
}
