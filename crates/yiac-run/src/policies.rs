//! The part of `validate` that checks a consumer's Rego.

use yiac_error::Error;
use yiac_exec::Phase;
use yiac_gates::Unusable;

use crate::Request;

impl Request<'_> {
    /// Has `opa` compile the repository's policies. Gives a warning if data files were skipped, or `opa` did not run.
    pub async fn validate_policies(&self) -> Result<Option<String>, Error> {
        let Some(policies) = self
            .consumer
            .policies()
            .filter(|_| self.consumer.runs_own_policies())
        else {
            return Ok(None);
        };
        match self
            .session(Phase::Plan)?
            .gates()
            .check_policies(policies)
            .await
        {
            Ok(warning) => Ok(warning),
            Err(Unusable::Mistakes(mistakes)) => Err(Error::Input(mistakes)),
            Err(Unusable::NoAnswer(why)) => Ok(Some(format!("policies/ was not checked: {why}"))),
        }
    }
}
