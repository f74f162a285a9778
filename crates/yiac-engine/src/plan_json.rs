//! A saved plan as the engine shows it.

use std::sync::Arc;

use serde_json::{Value, json};
use yiac_plan::{Plan, PlanError, RemoteState, Secrets};

use crate::Touched;
use crate::blocking::blocking;

/// It holds every secret of the plan in the clear, so it is neither `Display`, `Debug` nor `AsRef<str>`.
///
/// A large plan takes seconds to parse, so that is done on a thread of its own.
#[derive(Default)]
pub struct PlanJson(Arc<String>);

fn retain(object: &mut Value, list: &str, is_kept: impl Fn(&Value) -> bool) {
    if let Some(Value::Array(items)) = object.get_mut(list) {
        items.retain(is_kept);
    }
}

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

    /// The plan as it would be if the state had none of these objects and outputs. What the code still declares stays.
    pub fn without(
        self,
        is_object: &dyn Fn(&str) -> bool,
        is_output: &dyn Fn(&str) -> bool,
    ) -> Self {
        let Ok(mut plan) = serde_json::from_str::<Value>(&self.0) else {
            return self;
        };
        let is_named = |it: &Value| it["address"].as_str().is_some_and(is_object);
        let is_dropped = |it: &Value| {
            let change = &it["change"];
            it["previous_address"].is_null()
                && (change["after"].is_null() || change["actions"] == json!(["forget"]))
        };
        retain(&mut plan, "resource_changes", |it| {
            !(is_named(it) && is_dropped(it))
        });
        retain(&mut plan, "resource_drift", |it| !is_named(it));
        if let Some(Value::Object(outputs)) = plan.get_mut("output_changes") {
            outputs.retain(|name, it| !(is_output(name) && it["actions"] == json!(["delete"])));
        }
        let mut modules = Vec::from_iter(plan.pointer_mut("/prior_state/values/root_module"));
        while let Some(module) = modules.pop() {
            retain(module, "resources", |it| !is_named(it));
            let children = module
                .get_mut("child_modules")
                .and_then(Value::as_array_mut);
            modules.extend(children.into_iter().flatten());
        }
        Self::new(plan.to_string())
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
