//! The consumers in `examples/`. The pipeline's tests apply `walkthrough`, and `ordering.rs` applies `local`.

use serde_json::{Value, json};
use yiac_test::{Sandbox, Service, files};

use crate::client_secret;

fn labels(stack: &Value) -> Vec<&str> {
    stack["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["label"].as_str().unwrap())
        .collect()
}

#[test]
fn every_example_is_valid() {
    for (name, stacks) in [
        ("aws", "24 stacks"),
        ("azure", "6 stacks"),
        ("gcp", "6 stacks"),
        ("github", "1 stack"),
        ("local", "2 stacks"),
        ("walkthrough", "2 stacks"),
    ] {
        let (repo, workflow) = (Sandbox::example(name), ".github/workflows/iac.yml");
        repo.yiac("validate")
            .exits(0)
            .says(&format!("{stacks}, no errors"));
        if name != "local" {
            let own = repo.read(workflow);
            let shipped = include_str!("../../workflows/iac.yml").lines();
            for line in shipped.filter(|it| it.contains("inputs.")) {
                assert!(own.contains(line), "{name} lacks {line}");
            }
        }
    }
}

/// `examples/aws`, on a laptop whose AWS is moto.
fn shop() -> (Sandbox, Service) {
    let (mut repo, aws) = (Sandbox::example("aws"), Service::aws());
    repo.reach(&aws);
    repo.write(
        ".env",
        "AWS_ACCESS_KEY_ID=local\nAWS_SECRET_ACCESS_KEY=local\n",
    );
    (repo, aws)
}

#[test]
fn each_environment_of_the_aws_example_is_one_short_file_and_none_has_hcl() {
    let repo = Sandbox::example("aws");
    let environments = files(&repo.root.join("environments"));
    assert_eq!(environments.len(), 4);
    assert!(
        environments
            .iter()
            .all(|it| repo.read(it).lines().count() <= 25)
    );
    assert!(
        files(&repo.root)
            .iter()
            .all(|it| it.extension().is_none_or(|it| it != "tf"))
    );
    let root = repo.yiac("render aws/prod-us/network").exits(0).json();
    assert_eq!(
        root["module"]["aws_subnet__data-c"]["availability_zone"],
        "us-east-2c"
    );
    assert!(root["module"]["aws_nat_gateway__zone-c"].is_object());
}

/// The provider sleeps for minutes while it makes the other stacks, so `scripts/example` applies those.
#[test]
fn the_aws_examples_network_applies_and_its_database_plans_on_that() {
    let (repo, _aws) = shop();
    repo.yiac("apply --yes aws/dev/network").exits(0);
    let plan = repo.yiac("plan aws/dev/database --format json").exits(0);
    let database = plan.stack("aws/dev/database");
    assert_eq!(database["status"], "changes");
    assert!(labels(&database).contains(&"aws_db_instance.main"));
    plan.says("subnet-");
}

#[test]
fn the_aws_example_plans_and_its_policy_blocks_a_missing_tag() {
    let (repo, _aws) = shop();
    let outcome = repo
        .edit("config.yaml", "[owner,", "[cost_centre,")
        .yiac("plan aws/dev/network");
    outcome.exits(3).says("required_tags on aws_vpc.main");
}

#[test]
fn the_azure_blueprints_plan_as_the_manual_uses_them() {
    let mut repo = Sandbox::empty();
    let subscriptions = crate::subscriptions(&[("dev", "a")]);
    repo.write(
        "config.yaml",
        format!("backend: {{type: local, key: lab}}\n{subscriptions}"),
    );
    let manual = repo.read(yiac_test::project().join("docs/azure.md"));
    for block in manual.split("```yaml\n# ").skip(1) {
        let (heading, rest) = block.split_once('\n').unwrap();
        let path = heading.split(',').next().unwrap();
        repo.write(path, rest.split("```").next().unwrap());
    }
    repo.yiac("validate").exits(0).says("3 stacks, no errors");

    // Applying a network takes minutes, so the other two join its stack, where the same names resolve.
    let expand = |stack| repo.yiac(&format!("expand azure/dev/{stack}")).exits(0);
    let all = ["network", "orders", "cluster"].map(|it| expand(it).stdout);
    repo.stack("azure/all/network", &all.join("---\n"))
        .settings("azure/dev", "use: [] # no stacks")
        .write("environments/azure/dev/network/registry.yaml", "");
    let _azure = repo.azure();
    let outcome = repo
        .write(".env", client_secret())
        .yiac("plan azure/all/network --format json")
        .exits(0);
    let stack = outcome.stack("azure/all/network");
    for entry in [
        "azurerm_container_app.service",
        "azurerm_private_dns_zone.service",
        "azurerm_kubernetes_cluster_node_pool.pool-apps",
        "azurerm_role_assignment.pulls-from-images",
    ] {
        assert!(labels(&stack).contains(&entry), "{outcome}");
    }
    outcome
        .says("dev-orders-00000000-postgresqlServer")
        .never_says("azurerm_private_dns_zone.inline");
}

#[test]
fn a_third_azure_environment_is_one_file_and_each_plans() {
    let mut repo = Sandbox::example("azure");
    let dev = repo.read("environments/azure/dev/common_vars.yaml");
    repo.settings(
        "azure/staging",
        &dev.replace("dev", "staging")
            .replace("00000000000a", "00000000000c"),
    );
    repo.yiac("validate").exits(0).says("9 stacks, no errors");
    let root = repo
        .yiac("render azure/staging/cluster")
        .exits(0)
        .never_says("azure/dev")
        .json();
    assert_eq!(
        root["provider"]["azurerm"]["subscription_id"],
        crate::guid("c")
    );

    // Applying a network takes minutes, so each joins its cluster's stack, where the same names resolve.
    for name in ["dev", "staging", "prod"] {
        let expand = |stack: &str| {
            repo.yiac(&format!("expand azure/{name}/{stack}"))
                .exits(0)
                .stdout
        };
        let both = ["network", "cluster"]
            .map(expand)
            .join("---\n")
            .replace("network:azurerm", "azurerm");
        let settings = repo.read(format!("environments/azure/{name}/common_vars.yaml"));
        repo.settings(
            &format!("azure/{name}"),
            settings.split("\nuse:").next().unwrap(),
        );
        repo.stack(&format!("azure/{name}/cluster"), &both);
    }
    let _services = (repo.azure(), repo.blob());
    let outcome = repo
        .write(".env", client_secret())
        .yiac("plan azure/staging/cluster azure/prod/cluster --format json")
        .exits(0);
    let [staging, prod] =
        ["azure/staging/cluster", "azure/prod/cluster"].map(|id| outcome.stack(id));
    assert_eq!(labels(&staging), labels(&prod));
    for entry in [
        "azurerm_kubernetes_cluster.main",
        "azurerm_key_vault.apps",
        "azurerm_virtual_network.spoke",
    ] {
        assert!(labels(&prod).contains(&entry), "{outcome}");
    }
    assert_eq!(
        json!([staging["production"], prod["production"]]),
        json!([false, true])
    );
}

#[test]
fn a_helm_release_waits_for_its_clusters_outputs() {
    let repo = Sandbox::example("azure");
    let plan = || {
        repo.yiac("plan azure/dev/apps --format json")
            .exits(0)
            .stack("azure/dev/apps")
    };
    repo.edit(
        "environments/azure/dev/common_vars.yaml",
        "use:",
        "backend: {type: local}\nuse:",
    );
    assert_eq!(plan()["status"], "waiting");

    // No local server runs a cluster, so this is the state that one would leave.
    let output = "azurerm_kubernetes_cluster__main";
    assert!(repo.yiac("render azure/dev/cluster").exits(0).json()["output"][output]["value"]["kubernetes"].is_string());
    let exec = json!({"api_version": "client.authentication.k8s.io/v1beta1", "command": "kubelogin", "args": ["get-token"]});
    let exec_type = json!(["object", {"api_version": "string", "command": "string", "args": ["list", "string"]}]);
    let cluster = json!({
        "value": {"kubernetes": {"host": "https://127.0.0.1:9", "exec": exec}},
        "type": ["object", {"kubernetes": ["object", {"host": "string", "exec": exec_type}]}],
    });
    let state = json!({"version": 4, "serial": 1, "lineage": "a", "outputs": {output: cluster}});
    repo.write(
        "../state/infra-azure/azure/dev/cluster/terraform.tfstate",
        state.to_string(),
    );
    let apps = plan();
    assert_eq!(labels(&apps), ["web_page.welcome (helm_release)"]);
    assert_eq!(
        apps["reads"],
        json!([{"stack": "azure/dev/cluster", "output": output, "field": "kubernetes"}])
    );
}

#[test]
fn the_gcp_example_plans_production_under_its_policies() {
    let mut repo = Sandbox::example("gcp");
    // No local server makes a network, so the three stacks become one, where the same names resolve.
    let expand = |stack| repo.yiac(&format!("expand gcp/prod/{stack}")).exits(0);
    let all = ["network", "shop", "cluster"].map(|it| expand(it).stdout);
    repo.settings("gcp/prod", "default_gcp_project: live")
        .stack("gcp/prod/all", &all.join("---\n"));
    let _services = (repo.google(), repo.gcs());
    let outcome = repo
        .write(".env", "GOOGLE_OAUTH_ACCESS_TOKEN=local")
        .yiac("plan gcp/prod --format json")
        .exits(0);
    let stack = outcome.stack("gcp/prod/all");
    for entry in [
        "google_service_networking_connection.main",
        "google_sql_database_instance.app",
        "google_cloud_run_v2_service.app",
        "google_container_node_pool.general",
    ] {
        assert!(labels(&stack).contains(&entry), "{outcome}");
    }
    outcome
        .says("10.1.128.0/17")
        .says("INGRESS_TRAFFIC_ALL")
        .says("prod-shop@acme-live.iam");
}

#[test]
fn the_github_example_plans() {
    let (mut repo, github, aws) = (
        Sandbox::example("github"),
        Service::github(),
        Service::aws(),
    );
    repo.reach(&aws);
    repo.settings(
        "github/prod",
        &format!("providers: {{github: {{base_url: '{}/'}}}}", github.url),
    );
    repo.write(
        ".env",
        "GITHUB_TOKEN=ghs_test\nAWS_ACCESS_KEY_ID=local\nAWS_SECRET_ACCESS_KEY=local\n",
    );
    let stack = repo
        .yiac("plan --format json")
        .exits(0)
        .stack("github/prod/infra");
    let environments = ["dev", "staging", "prod"]
        .map(|name| format!("github_repository_environment.azure-{name}"));
    for entry in environments
        .iter()
        .map(String::as_str)
        .chain(["github_repository.infra", "github_team.release"])
    {
        assert!(labels(&stack).contains(&entry), "{:?}", labels(&stack));
    }
}
