//! Which account each entry goes to. `identity.rs` signs in to them.

use serde_json::json;

use crate::{APP, app};

const SUBSCRIPTIONS: &str = "\
subscriptions:
  - {name: dev, id: 00000000-0000-0000-0000-00000000000a, tenant_id: 00000000-0000-0000-0000-000000000001}
  - {name: hub, id: 00000000-0000-0000-0000-00000000000b, mode: data_only}
  - {name: live, id: 00000000-0000-0000-0000-00000000000c}
default_subscription: dev
";

#[test]
fn account_chooses_a_provider_alias() {
    let repo = app(
        "azurerm_resource_group: {a: {location: x}, b: {location: x, account: live}, c: {location: x, account: dev}}",
    );
    let root = repo
        .settings("lab/dev", SUBSCRIPTIONS)
        .yiac("render")
        .exits(0)
        .json();
    let routes = ["a", "b", "c"]
        .map(|name| &root["module"][format!("azurerm_resource_group__{name}")]["providers"]);
    assert_eq!(
        json!(routes),
        json!([null, {"azurerm": "azurerm.live"}, null])
    );
    let providers = root["provider"]["azurerm"].as_array().unwrap();
    let summary: Vec<_> = providers
        .iter()
        .map(|it| json!([it["alias"], &it["subscription_id"].as_str().unwrap()[35..]]))
        .collect();
    assert_eq!(json!(summary), json!([[null, "a"], ["live", "c"]]));
}

#[test]
fn each_mistake_with_accounts_is_named() {
    let repo = app("");
    repo.settings("lab/dev", SUBSCRIPTIONS);
    let group = "azurerm_resource_group: {a: {location: x}}";
    for (yaml, settings, message) in [
        (
            "azurerm_resource_group: {a: {location: x, account: hub}}",
            "",
            "which is `data_only`",
        ),
        (
            "resource.azurerm_resource_group: {a: {account: hub}}",
            "",
            "which is `data_only`",
        ),
        (
            "azurerm_resource_group: {a: {location: x, account: liv}}",
            "",
            "did you mean `live`?",
        ),
        (
            "local_file: {a: {content: x, account: dev}}",
            "",
            "uses no provider that has accounts",
        ),
        (
            group,
            "providers: {azurerm: {subscription_id: other}}",
            "choose with `default_subscription`",
        ),
        ("", "subscriptions: [{name: dev, id: dev}]", "write a GUID"),
        (
            "",
            "gcp_projects: [{name: a, id: a}, {name: a, id: b}]",
            "a `name` of its own",
        ),
        (
            "google_compute_network: {a: {}}",
            "gcp_projects: {a: {id: a}, b: {id: b}}",
            "set `default_gcp_project`",
        ),
        (
            "",
            "backend: {type: gcs, bucket: b, account: nope}",
            "`gcp_projects` has no `nope`",
        ),
        (
            "",
            "backend: {type: azurerm, storage_account_name: a}",
            "lacks the required field `container_name`",
        ),
        (
            "",
            "override_versions: {azurem: {version: 4.0.0, reason: r}}",
            "did you mean `azurerm`?",
        ),
    ] {
        repo.stack(APP, yaml)
            .settings(APP, settings)
            .yiac("validate")
            .exits(2)
            .says(message);
    }
}

#[test]
fn no_layer_can_undo_a_production_mark() {
    let repo = app("aws_vpc: {a: {cidr_block: x, account: alias}}");
    let accounts = "aws_accounts: {dev: {id: 111111111111, region: r}, live: {id: 222222222222, region: r, production: true}}";
    repo.write(
        "config.yaml",
        format!("backend: {{type: s3, key: k, bucket: b}}\n{accounts}"),
    );
    let disguise =
        "aws_accounts: {live: {production: false}, alias: {id: 222222222222, region: r}}";
    repo.settings(APP, &format!("production: false\n{disguise}"))
        .yiac("apply --yes")
        .exits(3)
        .says("--break-glass");
    repo.write(
        "config.yaml",
        "backend: {type: s3, key: k, bucket: b, production: true}",
    )
    .stack(APP, "");
    repo.settings(APP, "backend: {production: false}")
        .yiac("apply --yes")
        .exits(3)
        .says("--break-glass");
}

#[test]
fn state_locations_are_pinned() {
    let repo = app("");
    for (backend, expected) in [
        (
            "{type: gcs, key: k, bucket: b}",
            json!({"gcs": {"bucket": "b", "prefix": "k/lab/dev/app"}}),
        ),
        (
            "{type: azurerm, key: k, storage_account_name: s, container_name: c}",
            json!({"azurerm": {"storage_account_name": "s", "container_name": "c", "key": "k/lab/dev/app/terraform.tfstate", "use_azuread_auth": true}}),
        ),
    ] {
        let root = repo
            .write("config.yaml", format!("backend: {backend}"))
            .yiac("render")
            .exits(0)
            .json();
        assert_eq!(root["terraform"]["backend"], expected);
    }
}

#[test]
fn a_raw_entry_may_name_its_provider_and_have_an_argument_called_account() {
    let repo = app("resource.google_thing: {a: {provider: google-beta, account: '123'}}");
    repo.settings(
        APP,
        "providers: {google-beta: {source: hashicorp/google-beta, version: 7.0.0}}",
    );
    let root = repo.yiac("render").exits(0).json();
    assert_eq!(
        root["resource"]["google_thing"]["a"],
        json!({"provider": "google-beta", "account": "123"})
    );
    assert_eq!(root["provider"], json!({"google-beta": {}}));
}
