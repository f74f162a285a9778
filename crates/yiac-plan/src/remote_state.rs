//! Finds the `terraform_remote_state` data sources that a stack's own code declares.

use serde_json::Value;

use crate::redact::{UPSTREAM_LABEL, state_attributes};

const KIND: &str = "terraform_remote_state";

/// One such data source. Its settings and outputs may hold secrets.
pub struct RemoteState {
    /// Its address within its module.
    pub address: String,
    pub backend: String,
    pub settings: Value,
    /// `None` for the default one.
    pub workspace: Option<String>,
    pub outputs: Value,
}

impl RemoteState {
    pub fn in_plan(json: &str) -> Vec<Self> {
        // Most plans have none, and are not worth parsing twice.
        if json
            .split("data.terraform_remote_state.")
            .skip(1)
            .all(|rest| rest.starts_with(UPSTREAM_LABEL))
        {
            return Vec::new();
        }
        let plan: Value = serde_json::from_str(json).unwrap_or_default();
        prior_resources(&plan)
            .filter_map(|resource| Self::of(resource, &resource["values"]))
            .collect()
    }

    pub fn in_state(state: &Value) -> Vec<Self> {
        let resources = state["resources"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|resource| resource["type"] == KIND);
        let instances = resources.flat_map(|it| {
            it["instances"]
                .as_array()
                .into_iter()
                .flatten()
                .map(move |one| (it, one))
        });
        instances
            .filter_map(|(resource, instance)| Self::of(resource, &state_attributes(instance)))
            .collect()
    }

    fn of(resource: &Value, values: &Value) -> Option<Self> {
        let name = resource["name"]
            .as_str()
            .filter(|name| resource["type"] == KIND && !name.starts_with(UPSTREAM_LABEL))?;
        Some(Self {
            address: format!("data.{KIND}.{name}"),
            backend: values["backend"].as_str()?.to_owned(),
            settings: values["config"]
                .as_object()
                .cloned()
                .unwrap_or_default()
                .into(),
            workspace: values["workspace"]
                .as_str()
                .filter(|name| *name != "default")
                .map(str::to_owned),
            outputs: values["outputs"].clone(),
        })
    }
}

/// Every resource and data source of a plan's prior state, in any module.
pub(crate) fn prior_resources(plan: &Value) -> impl Iterator<Item = &Value> {
    let (mut modules, mut resources) = (
        vec![&plan["prior_state"]["values"]["root_module"]],
        Vec::new(),
    );
    while let Some(module) = modules.pop() {
        modules.extend(module["child_modules"].as_array().into_iter().flatten());
        resources.extend(module["resources"].as_array().into_iter().flatten());
    }
    resources.into_iter()
}
