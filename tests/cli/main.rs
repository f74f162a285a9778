//! The commands that people run.
#![allow(clippy::unwrap_used)]

mod accounts;
mod additions;
mod adopt;
mod affected;
mod alike;
mod base;
mod blueprints;
mod bootstrap;
mod by_hand;
mod catalog;
mod check;
mod checksums;
mod comment;
mod compat;
mod crossing;
mod digest;
mod doctor;
mod drift;
mod editor;
mod engine_log;
mod engines;
mod examples;
mod existing;
mod existing_reads;
mod extract;
mod failure;
mod foundation;
mod front;
mod functions;
mod gates;
mod graph;
mod hooks;
mod identity;
mod ignored;
mod importing;
mod imports;
mod large;
mod lifecycle;
mod limits;
mod local_aws;
mod manual;
mod misleading;
mod mistakes;
mod modules;
mod moves;
mod names;
mod ordering;
mod outputs;
mod parity;
mod partial;
mod paths;
mod policies;
mod properties;
mod provider_versions;
mod quota;
mod redaction;
mod refresh;
mod rego;
mod release;
mod render;
mod rules;
mod saved;
mod scaffold;
mod scanners;
mod schemas;
mod secrets;
mod self_test;
mod settings;
mod shipped;
mod state_only;
mod subfolder;
mod terragrunt;
mod transfers;
mod unique_names;
mod warnings;
mod workflows;
mod workspaces;

use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox};

/// The stack of tests that need only one.
const APP: &str = "lab/dev/app";

/// A consumer whose one stack holds `yaml`.
fn app(yaml: &str) -> Sandbox {
    let repo = Sandbox::local();
    repo.stack(APP, yaml);
    repo
}

/// The attributes of the resource that is called `name` in a stack's local state.
fn attributes(repo: &Sandbox, stack: &str, name: &str) -> Value {
    let state = repo.read(format!("../state/lab/{stack}/terraform.tfstate"));
    let state: Value = serde_json::from_str(&state).unwrap();
    let mut resources = state["resources"].as_array().unwrap().iter();
    resources.find(|it| it["name"] == name).unwrap()["instances"][0]["attributes"].clone()
}

/// The `engine` setting for each engine.
const ENGINES: [&str; 2] = ["{name: opentofu}", "{name: terraform}"];

/// A consumer whose one stack is the root module `app`, with local state.
fn root(engine: &str, code: &str) -> Sandbox {
    let repo = Sandbox::empty();
    repo.write(
        "config.yaml",
        format!("engine: {engine}\nstacks: [{{path: app, environment: dev}}]\n"),
    );
    repo.write("app/main.tf", code);
    repo
}

/// An Azure ID that ends in `end`. The tenant's ends in 1.
fn guid(end: &str) -> String {
    format!("00000000-0000-0000-0000-{end:0>12}")
}

/// The setting for subscriptions, each given by its name and its ID's end. Its clients add 1 to plan and 2 to apply.
fn subscriptions(all: &[(&str, &str)]) -> String {
    let one = |(name, id): &(&str, &str)| {
        let [id, plan, apply] = ["", "1", "2"].map(|end| guid(&format!("{id}{end}")));
        json!({"name": name, "id": id, "tenant_id": guid("1"), "plan_client_id": plan, "apply_client_id": apply})
    };
    format!(
        "subscriptions: {}\ndefault_subscription: {}\n",
        Value::from_iter(all.iter().map(one)),
        all[0].0
    )
}

/// A laptop's `.env` for Azure.
fn client_secret() -> String {
    format!(
        "ARM_CLIENT_ID={}\nARM_CLIENT_SECRET=hidden-client-secret\n",
        guid("c")
    )
}

/// An element of a plan's `resource_changes`.
fn change(address: &str, actions: &[&str], before: Value, after: Value) -> Value {
    let kind = address.split('.').next();
    json!({ "address": address, "mode": "managed", "type": kind, "change": { "actions": actions, "before": before, "after": after } })
}

/// Runs `yiac check` on a plan.
fn check(repo: &Sandbox, plan: &Value, flags: &str) -> Outcome {
    repo.write("plan.json", plan.to_string())
        .yiac(&format!("check plan.json {flags}"))
}

fn plan_of(changes: impl IntoIterator<Item = Value>) -> Value {
    json!({ "format_version": "1.2", "resource_changes": Value::from_iter(changes) })
}
