//! `output`.

use yiac_error::Error;
use yiac_exec::{Outputs, Phase, Target};
use yiac_plan::Safe;
use yiac_types::StackId;

use crate::Request;

impl<'a> Request<'a> {
    /// Each stack's outputs, redacted.
    pub async fn outputs(&self) -> Result<Vec<(&'a StackId, Outputs)>, Error> {
        let session = self.session(Phase::Plan)?;
        let read = async |&at: &usize| {
            let target = Target::new(self.consumer, at);
            let outputs = session.open(&target).await?.outputs(&session).await?;
            self.progress.finish(target.id(), &Safe::default());
            Ok((target.id(), outputs))
        };
        session.each(&self.stacks, read).await.into_iter().collect()
    }
}
