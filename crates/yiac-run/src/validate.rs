//! `validate` and `render`, which read no state.

use std::collections::BTreeSet;

use serde_json::Value;
use yiac_config::{Diagnostic, Library, Span};
use yiac_error::Error;
use yiac_exec::Phase;
use yiac_gates::Unusable;
use yiac_host::Host;
use yiac_plan::Problem;
use yiac_repo::Consumer;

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

    /// The deprecated inputs that the stacks give to their modules.
    pub fn deprecated_inputs(&self) -> Vec<Diagnostic> {
        let graph = &self.consumer.graph;
        let found = self.stacks.iter().map(|&at| graph.deprecated_inputs(at));
        Diagnostic::tidy(found.flatten().collect())
    }

    /// A YAML stack's root, as far as the stored schemas complete it, or what decides an existing stack's plan.
    pub fn render(&self) -> Result<Value, Error> {
        let schemas = yiac_repo::store::stored_schemas(self.consumer, &self.stacks, self.host);
        let code = self.consumer.code_of(self.only()?, self.host, &schemas)?;
        Ok(code.to_json())
    }

    /// Has `opa` compile the platform team's policies and the repository's. Gives a warning if data files were skipped,
    /// or `opa` did not run.
    pub async fn validate_policies(&self) -> Result<Option<String>, Error> {
        let consumer = self.consumer;
        let of_platform = consumer.platform_policies();
        let own = consumer.policies().filter(|_| consumer.runs_own_policies());
        let mut warning = None;
        for policies in of_platform.iter().chain(own) {
            let session = self.session(Phase::Plan)?;
            warning = warning.or(match session.gates().check_policies(policies).await {
                Ok(warning) => warning,
                Err(Unusable::Mistakes(mistakes)) => return Err(Error::Input(mistakes)),
                Err(Unusable::NoAnswer(why)) => Some(format!("policies/ was not checked: {why}")),
            });
        }
        Ok(warning)
    }
}

/// Fails at a mistake in a blueprint that no stack uses, and otherwise gives a warning for each such blueprint.
pub fn check_unused_blueprints(consumer: &Consumer, host: &Host) -> Result<Vec<Diagnostic>, Error> {
    let stacks = &consumer.graph.stacks;
    // A stack that does not load may not have got as far as its blueprint.
    if !consumer.graph.errors.is_empty() || stacks.iter().any(|it| it.resolved.is_none()) {
        return Ok(Vec::new());
    }
    let usages = stacks.iter().filter_map(|it| it.usage.as_ref());
    let used: BTreeSet<_> = usages.map(|it| it.blueprint.as_str()).collect();
    let repo_name = || consumer.git(host).repository();
    let library = Library::new(&*consumer.tree, &*consumer.platform, &repo_name);
    let unused = library.own_but(|name| used.contains(name));
    let errors = unused.iter().flat_map(|(_, it)| it.errors.clone());
    Error::unless_empty(Diagnostic::tidy(errors.collect()))?;
    let warnings = unused.into_iter().map(|(name, blueprint)| {
        Diagnostic::new(
            &Span::file(&blueprint.folder),
            format!("no environment uses the blueprint `{name}`, so its entries' types and fields are not checked"),
            "name it under an environment's `use`, or delete it",
        )
    });
    Ok(warnings.collect())
}
