//! A saved plan as the engine shows it.

use std::sync::Arc;

use serde_json::Value;
use yiac_plan::{Plan, PlanError, RemoteState, Secrets};

use crate::Touched;
use crate::blocking::blocking;

/// It holds every secret of the plan in the clear, so it is neither `Display`, `Debug` nor `AsRef<str>`.
///
/// A large plan takes seconds to parse, so that is done on a thread of its own.
#[derive(Default)]
pub struct PlanJson(Arc<String>);

impl PlanJson {
    pub(crate) fn new(json: String) -> Self {
        Self(json.into())
    }

    /// Reads the plan's changes, redacted, and adds its secrets to `secrets`.
    pub async fn read(&self, secrets: &mut Secrets) -> Result<Plan, PlanError> {
        self.learning(secrets, Plan::read).await
    }

    /// For a plan that failed part way, and so cannot be read whole.
    pub async fn add_secrets_to(&self, secrets: &mut Secrets) {
        self.learning(secrets, |json, secrets| secrets.learn_plan(json))
            .await;
    }

    /// The other states that its `terraform_remote_state` data sources read.
    pub async fn remote_states(&self) -> Vec<RemoteState> {
        let json = self.0.clone();
        blocking(move || RemoteState::in_plan(&json)).await
    }

    /// `None` if it cannot be told what the plan changes.
    pub async fn touched(&self) -> Option<Touched> {
        let json = self.0.clone();
        blocking(move || Touched::in_plan(&json)).await
    }

    /// The planned value of an output, if that is a boolean.
    pub fn boolean_output(&self, name: &str) -> Option<bool> {
        let plan: Value = serde_json::from_str(&self.0).ok()?;
        plan["output_changes"][name]["after"].as_bool()
    }

    /// `work` gets a copy of `secrets`, so that a caller who stops waiting loses none of them.
    async fn learning<T: Send + 'static>(
        &self,
        secrets: &mut Secrets,
        work: fn(&str, &mut Secrets) -> T,
    ) -> T {
        let (json, mut copy) = (self.0.clone(), secrets.clone());
        let (result, learned) = blocking(move || (work(&json, &mut copy), copy)).await;
        *secrets = learned;
        result
    }
}
