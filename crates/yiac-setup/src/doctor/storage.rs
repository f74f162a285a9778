//! Whether credentials reach each place that keeps state, and whether it keeps old versions.

use serde_json::{Value, json};
use yiac_config::Backend;
use yiac_error::Error;
use yiac_exec::{Opened, Session, Target};
use yiac_plan::Safe;
use yiac_stack::Root;

use super::{Check, stacks};

/// The backend's arguments that say how to reach its cloud, and that its provider takes too.
const SHARED_ARGUMENTS: [&str; 18] = [
    "region",
    "profile",
    "assume_role",
    "assume_role_with_web_identity",
    "endpoints",
    "skip_credentials_validation",
    "skip_region_validation",
    "skip_requesting_account_id",
    "subscription_id",
    "tenant_id",
    "client_id",
    "environment",
    "metadata_host",
    "use_msi",
    "use_oidc",
    "credentials",
    "impersonate_service_account",
    "storage_custom_endpoint",
];

pub(super) fn storage(backend: &Backend) -> String {
    backend
        .location()
        .trim_end_matches(&backend.path)
        .trim_end_matches('/')
        .to_owned()
}

pub(super) async fn check(session: &Session<'_>) -> Vec<Check> {
    let consumer = session.consumer;
    let (local, mut remote): (Vec<_>, Vec<_>) =
        stacks(consumer).partition(|(.., it)| it.backend.is_local());
    // One stack, free of errors if possible, stands for all that reach the same storage in the same way.
    remote.sort_by_key(|(_, stack, _)| !stack.errors.is_empty());
    let mut distinct: Vec<(usize, &Backend)> = Vec::new();
    for (at, _, resolved) in remote {
        let backend = &resolved.backend;
        if !distinct
            .iter()
            .any(|(_, seen)| storage(seen) == storage(backend) && seen.account == backend.account)
        {
            distinct.push((at, backend));
        }
    }
    let reached = session.each(distinct, async |(at, backend)| {
        reach(session, Target::new(consumer, at), backend).await
    });
    let mut checks: Vec<_> = reached.await.into_iter().flatten().collect();
    if !local.is_empty() {
        let ids: Vec<_> = local
            .iter()
            .map(|(_, stack, _)| stack.id.as_str())
            .collect();
        let message = format!("the pipeline cannot reach the state of {}", ids.join(", "));
        checks.push(Check::warning(
            "state local",
            &message,
            "Name a remote backend, and run `yiac migrate STACK`.",
        ));
    }
    checks
}

async fn reach(session: &Session<'_>, target: Target<'_>, backend: &Backend) -> [Check; 2] {
    let [state, versioning] =
        ["state", "versioning"].map(|what| format!("{what} {}", storage(backend)));
    let unreached = || Check::unchecked(&versioning, "the storage was not reached", "");
    if session.consumer.check(&[target.at]).is_err() || session.toolchain().engine().await.is_err()
    {
        return [
            Check::unchecked(&state, "this needs valid YAML and the engine", ""),
            unreached(),
        ];
    }
    let checks = match session.open(&target).await {
        Err(error) => {
            let fix = "Sign in to its cloud, and check that the storage exists.";
            [
                Check::from_error(Check::failure, &state, &error, fix),
                unreached(),
            ]
        }
        Ok(_) if target.stack().source.existing().is_some() => [
            Check::ok(
                &state,
                &format!("these credentials read the state of {}", target.id()),
            ),
            Check::unchecked(
                &versioning,
                "the stack's own code configures this backend",
                "Check the storage by hand.",
            ),
        ],
        Ok(stack) => [
            Check::ok(
                &state,
                &format!("these credentials read the state of {}", target.id()),
            ),
            match is_versioned(session, &target, stack, backend).await {
                Ok(true) => Check::ok(&versioning, "old versions of state are kept"),
                Ok(false) => Check::failure(
                    &versioning,
                    "an overwritten state is lost",
                    "Turn its versioning on.",
                ),
                Err(error) => Check::from_error(
                    Check::unchecked,
                    &versioning,
                    &error,
                    "Look in the cloud's console.",
                ),
            },
        ],
    };
    session.progress.finish(target.id(), &Safe::default());
    checks
}

/// Plans, and never applies, a scratch root that reads the storage.
async fn is_versioned(
    session: &Session<'_>,
    target: &Target<'_>,
    stack: Opened<'_>,
    backend: &Backend,
) -> Result<bool, Error> {
    session.say(target.id(), "reading the storage's versioning");
    let (provider, json) = probe(backend);
    let pin = session.consumer.graph.pins.providers.get(provider);
    let pin = pin
        .ok_or_else(|| Error::failed(format!("the platform pins no `{provider}` provider"), ""))?;
    let root = Root::with_one_provider(json, provider, pin, backend.account.as_ref());
    let plan = stack.probe(session, root).await?;
    plan.boolean_output("versioned")
        .ok_or_else(|| Error::failed("the provider did not say", ""))
}

/// A provider, and a root whose output says whether the storage is versioned. Only Google has a data source for
/// that. The others import it and ignore every change, so that the arguments here are mere fillers.
fn probe(backend: &Backend) -> (&'static str, Value) {
    let given = backend.arguments("".as_ref());
    let untouched = json!({ "ignore_changes": "all" });
    let (provider, mut arguments, mut root, answer) = match backend.kind.as_str() {
        "s3" => (
            "aws",
            json!({ "s3_use_path_style": given["use_path_style"] }),
            json!({
                "import": [{ "to": "aws_s3_bucket_versioning.state", "id": given["bucket"] }],
                "resource": { "aws_s3_bucket_versioning": { "state": {
                    "bucket": given["bucket"], "versioning_configuration": { "status": "Suspended" }, "lifecycle": untouched,
                } } },
            }),
            "aws_s3_bucket_versioning.state.versioning_configuration[0].status == \"Enabled\"",
        ),
        "azurerm" => (
            "azurerm",
            json!({ "features": { "storage": { "data_plane_available": false } }, "resource_provider_registrations": "none" }),
            json!({
                "data": { "azurerm_resources": { "state": {
                    "type": "Microsoft.Storage/storageAccounts", "name": given["storage_account_name"],
                } } },
                "import": [{ "to": "azurerm_storage_account.state", "id": "${data.azurerm_resources.state.resources[0].id}" }],
                "resource": { "azurerm_storage_account": { "state": {
                    "name": given["storage_account_name"], "resource_group_name": "filler", "location": "westeurope",
                    "account_tier": "Standard", "account_replication_type": "LRS", "lifecycle": untouched,
                } } },
            }),
            "anytrue(azurerm_storage_account.state.blob_properties[*].versioning_enabled)",
        ),
        _ => (
            "google",
            json!({}),
            // With no project, the provider asks the Compute API for one.
            json!({ "data": { "google_storage_bucket": { "state": {
                "name": given["bucket"], "project": backend.account.as_ref().map(|it| &it.id),
            } } } }),
            "anytrue(data.google_storage_bucket.state.versioning[*].enabled)",
        ),
    };
    SHARED_ARGUMENTS
        .iter()
        .filter(|name| !given[name].is_null())
        .for_each(|name| arguments[name] = given[name].clone());
    root["provider"][provider] = arguments;
    root["output"]["versioned"]["value"] = format!("${{{answer}}}").into();
    (provider, root)
}
