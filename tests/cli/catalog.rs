//! Each cloud's `example.yaml` files together, with the real provider under Terraform. Module tests use OpenTofu.
//!
//! The snapshots pin addresses, which are stored data: one that changes needs a `moved` block in its module.

use serde_json::{Value, json};
use yiac_test::{Sandbox, Service, files, project, tools};

use crate::{APP, client_secret, subscriptions};

fn manual(repo: &Sandbox, name: &str) -> Value {
    repo.yiac(&format!("modules show {name} --format json"))
        .exits(0)
        .json()["modules"][0]
        .take()
}

/// Where the examples of `planned_only` modules wait, beside the consumer.
const PLANNED_ONLY: &str = "planned";

/// A consumer whose one stack holds a cloud's examples, and the resources of that cloud's modules.
fn examples(cloud: &str, config: &str) -> (Sandbox, String) {
    let (mut repo, mut resources) = (Sandbox::empty(), String::new());
    let common = "engine: {name: terraform}\ncommon_tags: {owner: platform}\npolicy: {required_tags: [owner]}";
    let backend = if config.contains("backend:") {
        ""
    } else {
        "backend: {type: local, key: lab}"
    };
    repo.write("config.yaml", format!("{common}\n{backend}\n{config}"));
    for path in files(&project().join("modules").join(cloud))
        .iter()
        .filter(|it| it.ends_with("module.yaml"))
    {
        let name = path
            .parent()
            .unwrap()
            .file_name()
            .unwrap()
            .to_str()
            .unwrap();
        let manual = manual(&repo, name);
        resources.extend(
            manual["resources"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| format!("{name}: {}\n", it.as_str().unwrap())),
        );
        let example = manual["example"].as_str().unwrap();
        if manual["planned_only"].is_string() {
            repo.write(&format!("../{PLANNED_ONLY}/{name}.yaml"), example);
        } else if manual["untested"].is_null() {
            repo.write(&format!("environments/{APP}/{name}.yaml"), example);
        }
        for secret in example.split("!secret ").skip(1) {
            repo.set(
                secret.split(['}', '\n']).next().unwrap(),
                "Hidden-Pa55word!",
            );
        }
    }
    (repo, resources)
}

/// The addresses that a plan or an apply changes. No gate may block it.
#[track_caller]
fn changed(repo: &Sandbox, command: &str) -> Vec<String> {
    let stack = repo
        .yiac(&format!("{command} --format json"))
        .exits(0)
        .never_says("Hidden-")
        .stack(APP);
    assert!(
        stack["findings"]
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["blocking"] == false),
        "{}",
        stack["findings"]
    );
    let addresses = stack["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["address"].as_str().unwrap());
    let resources = addresses.filter(|it| !it.starts_with("output."));
    resources.map(str::to_owned).collect()
}

#[track_caller]
fn assert_pinned(cloud: &str, repo: &Sandbox, resources: &str, command: &str) {
    let planned = changed(repo, command);
    insta::assert_snapshot!(cloud, format!("{resources}\n{}", planned.join("\n")));
}

#[test]
fn the_aws_examples_apply_with_a_laptops_credentials_plan_clean_and_are_destroyed() {
    let config = "\
backend: {type: s3, key: lab, bucket: acme-state, use_path_style: true}
aws_accounts: {main: {id: 123456789012, region: eu-west-1, plan_role: plan, apply_role: apply}}
providers: {aws: {s3_use_path_style: true, max_retries: 4}}
trivy_enabled: true";
    let ((mut repo, resources), aws) = (examples("aws", config), Service::aws());
    repo.reach(&aws);
    repo.write(
        ".env",
        "AWS_ACCESS_KEY_ID=local\nAWS_SECRET_ACCESS_KEY=local\n",
    );
    // The provider's own test mode, in which it polls without first sleeping for minutes.
    repo.set("VCR_MODE", "REPLAY_ONLY");
    repo.set("VCR_PATH", ".");
    repo.wrap("terraform", "export TF_CLI_ARGS_apply=-parallelism=64");
    std::os::unix::fs::symlink(tools().join("bin/trivy"), repo.beside("bin/trivy")).unwrap();
    let stack = format!("environments/{APP}");
    repo.write(&format!("{stack}/src/worker/main.py"), "handle = print\n");
    let state = || aws.get("/acme-state/lab/lab/dev/app/terraform.tfstate");

    let applied = changed(&repo, "apply --yes");
    assert!(state().contains("module.aws_vpc__main") && !state().contains("Hidden-"));

    for file in files(&repo.beside(PLANNED_ONLY)) {
        let name = file.file_name().unwrap().to_str().unwrap();
        repo.write(&format!("{stack}/{name}"), repo.read(&file));
    }
    let planned = changed(&repo, "plan");
    let unsettled: Vec<_> = planned.iter().filter(|it| applied.contains(it)).collect();
    assert!(unsettled.is_empty(), "changed again: {unsettled:?}");
    let [applied, planned] = [applied, planned].map(|it| it.join("\n"));
    insta::assert_snapshot!(
        "aws",
        format!("{resources}\n{applied}\n\nPlanned only:\n{planned}")
    );

    aws.seed(json!({"unprotect": "eu-west-1"}));
    let waiver =
        "{policy: stateful, resource: '*', reason: a test, owner: me, expires: 2999-01-01}";
    repo.settings(APP, &format!("trivy_enabled: false\nwaivers: [{waiver}]"));
    repo.yiac("destroy --yes").exits(0);
    let left: Value = serde_json::from_str(&state()).unwrap();
    assert_eq!(left["resources"], json!([]));
    assert_eq!(aws.all("assumed").len(), 0);
}

#[test]
fn the_azure_examples_plan() {
    let (mut repo, resources) = examples("azure", &subscriptions(&[("dev", "a")]));
    let _azure = repo.azure();
    assert_pinned(
        "azure",
        repo.write(".env", client_secret()),
        &resources,
        "plan",
    );
}

#[test]
fn the_gcp_examples_plan() {
    let (mut repo, resources) = examples(
        "gcp",
        "gcp_projects: {main: {id: acme-main, region: europe-west1}}\ntrivy_enabled: true",
    );
    let _google = repo.google();
    assert_pinned(
        "gcp",
        repo.write(".env", "GOOGLE_OAUTH_ACCESS_TOKEN=local"),
        &resources,
        "plan",
    );
}

#[test]
fn the_github_examples_plan() {
    let github = Service::github();
    let config = format!(
        "github_orgs: {{acme: {{}}}}\nproviders: {{github: {{base_url: '{}/'}}}}\ntrivy_enabled: true",
        github.url
    );
    let (repo, resources) = examples("github", &config);
    assert_pinned(
        "github",
        repo.write(".env", "GITHUB_TOKEN=ghs_test"),
        &resources,
        "plan",
    );
}

#[test]
fn the_grafana_examples_plan() {
    let config = "providers: {grafana: {url: 'https://grafana.example.com', auth: !secret TOKEN}}";
    let (repo, resources) = examples("grafana", config);
    assert_pinned(
        "grafana",
        repo.write(".env", "TOKEN=Hidden-glsa"),
        &resources,
        "plan",
    );
}

/// A plan that only creates asks nothing of the cluster, but it does read the chart.
#[test]
fn the_helm_and_kubernetes_examples_plan() {
    let config = "\
providers:
  helm: {kubernetes: {host: 'https://cluster.example.com'}}
  kubernetes: {host: 'https://cluster.example.com'}";
    let (repo, releases) = examples("helm", config);
    let (other, namespaces) = examples("kubernetes", "");
    let namespace = format!("environments/{APP}/kubernetes_namespace_v1.yaml");
    repo.write(&namespace, other.read(&namespace))
        .write(
            "../charts/shop/Chart.yaml",
            "{apiVersion: v2, name: shop, version: 1.4.2}",
        )
        .edit(
            &format!("environments/{APP}/helm_release.yaml"),
            "repository: https://charts.example.com\n    chart: shop",
            &format!("chart: {}", repo.beside("charts/shop").display()),
        );
    assert_pinned("kubernetes", &repo, &(releases + &namespaces), "plan");
}

#[test]
fn the_local_example_plans() {
    let (repo, resources) = examples("local", "");
    assert_pinned("local", &repo, &resources, "plan");
}
