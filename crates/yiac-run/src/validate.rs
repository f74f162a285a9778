//! `validate` and `render`, which read no state.

use serde_json::Value;
use yiac_config::Diagnostic;
use yiac_error::Error;
use yiac_exec::Phase;
use yiac_gates::Unusable;
use yiac_plan::Problem;

use crate::Request;

impl Request<'_> {
    /// Checks the stacks against their providers' schemas. Gives why that was not possible, if it was not.
    pub async fn validate(&self) -> Result<Vec<Problem>, Error> {
        let fetched = self
            .session(Phase::Plan)?
            .toolchain()
            .fetch_schemas(self.consumer, &self.stacks)
            .await;
        let stored = yiac_repo::store::stored_schemas(self.consumer, &self.stacks, self.host);
        Error::unless_empty(self.consumer.type_errors(&self.stacks, &stored))?;
        Ok(fetched
            .err()
            .map(|error| error.problems())
            .unwrap_or_default())
    }

    /// The scalars whose type differs from that in the last release, as far as the stored schemas tell.
    pub fn retyped_scalars(&self) -> Vec<Diagnostic> {
        let schemas = yiac_repo::store::stored_schemas(self.consumer, &self.stacks, self.host);
        let graph = &self.consumer.graph;
        Diagnostic::tidy(graph.retyped_scalars(&self.stacks, &schemas))
    }

    /// A YAML stack's root, as far as the stored schemas complete it, or what decides an existing stack's plan.
    pub fn render(&self) -> Result<Value, Error> {
        let schemas = yiac_repo::store::stored_schemas(self.consumer, &self.stacks, self.host);
        let code = self.consumer.code_of(self.only()?, self.host, &schemas)?;
        Ok(code.to_json())
    }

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
