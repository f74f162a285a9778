//! `output`.

use serde_json::Value;
use yiac_error::Error;
use yiac_exec::{Phase, Target};
use yiac_plan::Safe;
use yiac_stack::output_name;
use yiac_types::StackId;

use crate::Request;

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
}
