//! Layers, backends and selectors.

use serde_json::json;
use yiac_test::Sandbox;

use crate::{APP, app};

const CONFIG: &str = "\
backend:
  - {repo: other, type: s3, key: wrong, bucket: wrong}
  - {repo: infra-aws, type: s3, key: infra-aws, bucket: acme-state, region: eu-west-1}
workflow:
  - {iac_github_org: acme, iac_shared_repo: y-iac, iac_shared_module_ref: v1.4.0, iac_runner: ubuntu-latest}
aws_accounts:
  management: {id: 012345678901, region: eu-west-1, plan_role: iac-plan, apply_role: iac-apply}
common_tags: {owner: platform, managed_by: hand}
";
const EXISTING_ENVIRONMENT: &str = "\
default_aws_account: management
common_tags:
  managed_by: terraform
providers:
  - aws
subscriptions: []
trivy_enabled: true
opa_enabled: true
";

#[test]
fn layers_merge_and_the_backend_follows_the_repositorys_name() {
    let repo = app("aws_vpc: {main: {cidr_block: 10.0.0.0/16}}");
    repo.write("config.yaml", CONFIG)
        .settings("lab/dev", EXISTING_ENVIRONMENT);
    repo.settings(APP, "id: lab/dev/old\nproviders: {aws: {max_retries: 2}}\noverride_versions: {aws: {version: 6.1.0, reason: a bug}}");
    repo.yiac("validate")
        .exits(2)
        .says("this repository's name is unknown");
    repo.git("init --quiet");
    repo.git("remote add origin git@github.com:acme/infra-aws.git");
    let root = repo.yiac("render").exits(0).json();
    assert_eq!(
        root["terraform"]["backend"]["s3"]["key"],
        "infra-aws/lab/dev/old/terraform.tfstate"
    );
    assert_eq!(
        root["terraform"]["required_providers"]["aws"]["version"],
        "6.1.0"
    );
    assert_eq!(
        root["provider"]["aws"],
        json!({"region": "eu-west-1", "allowed_account_ids": ["012345678901"], "max_retries": 2})
    );
    assert_eq!(
        root["module"]["aws_vpc__main"]["tags"],
        json!({"owner": "platform", "managed_by": "terraform"})
    );

    let local = repo
        .settings(APP, "backend: {type: local}")
        .yiac("render")
        .exits(0)
        .json()["terraform"]["backend"]
        .take();
    assert_eq!(
        local,
        json!({"local": {"path": repo.beside("state/infra-aws/lab/dev/app/terraform.tfstate")}})
    );
}

#[test]
fn each_kind_of_bad_setting_is_named() {
    let repo = app("");
    repo.stack("lab/dev/other", "");
    for (yaml, message) in [
        ("engine: {name: terraform}", "move it to config.yaml"),
        ("backend: {type: s4}", "did you mean `s3`?"),
        ("backend: {key: ../up}", "not a plain path"),
        ("default_aws_account: nope", "`aws_accounts` has no `nope`"),
        ("aws_accounts: {a: {id: 123, region: r}}", "twelve digits"),
        ("production: true\napproval: none", "refused in production"),
        ("id: lab/dev/other", "would share the state"),
        ("after: [othr]", "neither a stack nor an environment"),
        (
            "providers: {tls: {source: hashicorp/tls, version: '~> 4'}}",
            "not an exact version",
        ),
        (
            "providers: {aws: {source: hashicorp/aws, version: 5.0.0}}",
            "use `override_versions.aws`",
        ),
        (
            "waivers: [{policy: a, resource: b, reason: c, owner: d}]",
            "lacks the required field `expires`",
        ),
        ("common_tags: {a: !secret A}", "a tag cannot be used here"),
    ] {
        repo.settings(APP, yaml)
            .yiac("validate")
            .exits(2)
            .says(message)
            .says("common_vars.yaml");
    }
}

#[test]
fn selectors_are_ids_whole_prefixes_globs_or_the_current_folder() {
    let repo = Sandbox::local();
    for id in [
        "aws/dev/app",
        "aws/dev/net",
        "aws/dev-2/app",
        "gcp/prod/net",
    ] {
        repo.stack(id, "");
    }
    for (args, expected) in [
        ("list aws/dev", "aws/dev/app aws/dev/net"),
        ("list */*/net", "aws/dev/net gcp/prod/net"),
        (
            "list aws/dev* gcp/prod/net",
            "aws/dev-2/app aws/dev/app aws/dev/net gcp/prod/net",
        ),
        ("-C environments/aws/dev list", "aws/dev/app aws/dev/net"),
        ("-C environments/gcp/prod/net list", "gcp/prod/net"),
    ] {
        assert_eq!(
            repo.yiac(args).exits(0).stdout.trim().replace('\n', " "),
            expected
        );
    }
    repo.yiac("render aws/dev").exits(2).says("takes one stack");
}

#[test]
fn production_changes_from_a_laptop_only_with_a_reason() {
    let repo = Sandbox::local();
    repo.stack("lab/eu-prod/app", "resource.terraform_data: {a: {}}");
    for command in [
        "apply --yes",
        "destroy --yes",
        "run lab/eu-prod/app -- state rm terraform_data.a",
    ] {
        repo.yiac(command).exits(3).says("--break-glass");
    }
    repo.yiac("apply --yes --break-glass outage")
        .exits(0)
        .says("Break glass: outage");
    repo.yiac("run lab/eu-prod/app -- state list")
        .exits(0)
        .says("terraform_data.a");
}
