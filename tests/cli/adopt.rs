//! What `init` writes for repositories of the shapes that people have.

use serde_json::Value;
use yiac_test::Sandbox;

fn backend(settings: &str) -> String {
    format!("terraform {{\n  backend \"s3\" {{\n{settings}\n  }}\n}}\n")
}

fn root(repo: &Sandbox, folder: &str) {
    let settings = format!("bucket = \"state\"\nkey = \"{folder}\"");
    repo.write(&format!("{folder}/main.tf"), backend(&settings));
}

fn entries(repo: &Sandbox) -> String {
    let config = repo.read("config.yaml");
    config.split("\nworkflow:").next().unwrap().to_owned()
}

/// The paths of the note that has `words` in it.
fn noted(output: &Value, kind: &str, words: &str) -> Vec<String> {
    let mut notes = output[kind].as_array().unwrap().iter();
    let note = notes.find(|it| it["text"].as_str().unwrap().contains(words));
    let note = note.unwrap_or_else(|| panic!("no `{words}` in {:#}", output[kind]));
    serde_json::from_value(note["paths"].clone()).unwrap()
}

fn declared(repo: &Sandbox, stack: &str) -> Value {
    repo.yiac(&format!("render {stack}")).exits(0).json()["stack"].take()
}

#[test]
fn many_similar_roots_take_a_few_lines_and_doubt_means_production() {
    let repo = Sandbox::empty();
    let names =
        (0..40).flat_map(|n| ["dev", "production", "staging"].map(|it| format!("app{n}-{it}")));
    let odd = [
        "dev-portal",
        "monitoring",
        "prod-tools-dev",
        "old-prd",
        "one-development",
        "two-development",
    ];
    for name in names.chain(odd.map(String::from)) {
        repo.write(&format!("teams/{name}/resources/main.tf"), backend(""));
    }
    repo.write("team-template/resources/main.tf", backend(""));
    let output = repo.yiac("init --format json").exits(0).json();
    insta::assert_snapshot!(entries(&repo));
    assert_eq!(
        noted(&output, "skipped", "Templates"),
        ["team-template/resources"]
    );
    assert_eq!(
        noted(&output, "guesses", "name no environment"),
        ["teams/dev-portal/resources", "teams/monitoring/resources"]
    );
    repo.yiac("validate")
        .exits(0)
        .says("126 stacks")
        .says("lacks `bucket` and `key`");
    assert_eq!(
        declared(&repo, "teams/prod-tools-dev/resources")["environment"],
        "production"
    );

    repo.write("teams/new-dev/resources/main.tf", backend(""))
        .write("teams/newer/resources/main.tf", backend(""));
    assert_eq!(
        declared(&repo, "teams/new-dev/resources")["environment"],
        "dev"
    );
    assert_eq!(
        declared(&repo, "teams/newer/resources")["environment"],
        "production"
    );
}

#[test]
fn what_is_no_stack_or_cannot_run_is_left_out_and_listed() {
    let repo = Sandbox::empty();
    for folder in ["a", "b", "c d", "e", "f", "g", "h", "old", "templates/new"] {
        root(&repo, &format!("infra/{folder}"));
    }
    let shared = backend("bucket = \"state\"\nkey = \"one\"");
    repo.write(
        "infra/hosted/main.tf",
        "terraform {\n cloud { organization = \"acme\" }\n}\n",
    )
    .write("infra/old/.terraform-version", "0.13.7\n")
    .write("other/copy/main.tf", &shared)
    .write("other/original/main.tf", &shared)
    .write("parts/db/main.tf", backend(""))
    .write(
        "live/prod/db/terragrunt.hcl",
        "terraform { source = \"../../../parts//db\" }",
    )
    .write(
        "live/prod/off/terragrunt.hcl",
        "exclude {\n if = true\n actions = [\"all\"]\n}",
    )
    .write(".gitignore", "config.yaml\n")
    .commit();
    let output = repo.yiac("init --format json").exits(0).json();
    for (words, paths) in [
        ("HCP Terraform", "infra/hosted"),
        ("terraform 0.13.7", "infra/old"),
        ("Templates", "infra/templates/new"),
        ("share a state", "other/copy other/original"),
        ("made from", "parts/db"),
        ("excludes", "live/prod/off"),
    ] {
        assert_eq!(noted(&output, "skipped", words).join(" "), paths);
    }
    assert_eq!(noted(&output, "warnings", "Git ignores"), ["config.yaml"]);
    let listed = repo.yiac("list").exits(0).stdout.replace("infra/", "");
    assert_eq!(
        Vec::from_iter(listed.lines()),
        ["a", "b", "c_d", "e", "f", "g", "h", "live/prod/db"]
    );
}

#[test]
fn engines_variables_backends_and_the_branch_come_from_the_repository() {
    let repo = Sandbox::empty();
    repo.write(
        ".tool-versions",
        "\u{feff}# tools\r\nnodejs 22.1.0\r\nterraform 1.9.8 # pinned\r\n",
    );
    for name in ["orders", "users"] {
        repo.write(&format!("apps/{name}/main.tf"), backend(""));
        for env in ["dev", "prod"] {
            let settings = format!(
                "bucket = \"{env}\"\r\nkey = \"{name}.tfstate\"\r\nsecret_key = \"hunter2\"\r\n"
            );
            repo.write(&format!("apps/{name}/env/{env}/backend.tfvars"), settings)
                .write(&format!("apps/{name}/env/{env}/values.tfvars.json"), "{}");
        }
    }
    ["spaces", "unnamed", "prod/tofu"]
        .iter()
        .for_each(|it| root(&repo, it));
    let reads_workspace = "locals { name = terraform.workspace }";
    repo.write("prod/tofu/.opentofu-version", "1.11.5")
        .write("prod/tofu/test.tfvars", "")
        .write("spaces/name.tf", reads_workspace)
        .write("spaces/qa.tfvars", "")
        .write("spaces/live.tfvars", "")
        .write("unnamed/name.tf", reads_workspace);
    let state = r#"remote_state {
  backend = "s3"
  config = { bucket = get_env("BUCKET", "dev-state"), key = "${get_env("STAGE", "dev")}/app" }
}"#;
    repo.write("units/prod/app/terragrunt.hcl", state).commit();
    repo.git("branch -m trunk");
    repo.yiac("init")
        .exits(0)
        .says("<workspace>")
        .says("<value>")
        .says("prod/tofu/test.tfvars");
    insta::assert_snapshot!(entries(&repo));
    assert!(repo.read(".github/workflows/iac.yml").contains("[trunk]"));
    assert_eq!(
        declared(&repo, "apps/users/prod")["backend_config"]["key"],
        "users.tfstate"
    );
    repo.yiac("validate")
        .exits(2)
        .says("`workspace` still has a placeholder")
        .says("`env` still has");
    repo.commit();
    assert_eq!(repo.yiac("list --changed-since HEAD").exits(0).stdout, "");
}

#[test]
fn init_never_says_that_code_which_it_cannot_parse_reads_nothing() {
    let repo = Sandbox::empty();
    for (folder, more) in [("a/parsed", "k = 2"), ("a/unparsed", "k = 2, k = 3")] {
        root(&repo, folder);
        repo.write(
            &format!("{folder}/tags.tf"),
            format!("locals {{ tags = {{ k = 1, {more} }} }}"),
        );
    }
    repo.write(
        "a/module/main.tf",
        "resource \"a_b\" \"c\" {\n  cloud {\n  }\n}\n",
    );
    repo.yiac("init").exits(0).never_says("a/module");
    assert!(!entries(&repo).contains("reads"));
    repo.commit();
    repo.yiac("list --changed-since HEAD")
        .exits(0)
        .says("a/unparsed")
        .never_says("a/parsed");
}

#[test]
fn a_lone_file_for_testing_leaves_a_root_production_and_rival_backend_files_pick_no_state() {
    let repo = Sandbox::empty();
    root(&repo, "dns");
    repo.write("dns/test.tfvars", "")
        .write("shared/config/account.tfvars", "");
    for (root, files) in [("own/app", "own/app"), ("shared/app", "shared")] {
        repo.write(&format!("{root}/main.tf"), backend(""));
        for region in ["eu", "us"] {
            let settings = format!("bucket = \"{region}\"\nkey = \"state\"");
            repo.write(&format!("{files}/backend-{region}.hcl"), settings);
        }
    }
    let output = repo.yiac("init --format json").exits(0).json();
    assert_eq!(noted(&output, "skipped", "may not be"), ["dns/test.tfvars"]);
    assert_eq!(
        noted(&output, "skipped", "above roots"),
        ["shared/config/account.tfvars"]
    );
    assert_eq!(noted(&output, "warnings", "disagree").len(), 4);
    let dns = declared(&repo, "dns");
    assert_eq!(dns["environment"], "prod");
    assert_eq!(dns["var_files"], serde_json::json!([]));
    for stack in ["own/app", "shared/app"] {
        repo.yiac(&format!("plan {stack}"))
            .says("`backend_config` still has a placeholder");
    }
}

#[test]
fn terraform_under_a_folder_called_environments_keeps_its_own_yaml() {
    let repo = Sandbox::empty();
    root(&repo, "environments/prod/eu/app");
    root(&repo, "environments/dev");
    for file in [
        "prod/common_vars",
        "prod/eu/region",
        "prod/eu/app/values",
        "dev/chart",
        "accounts",
    ] {
        repo.write(&format!("environments/{file}.yaml"), "replicas: 2\n");
    }
    repo.yiac("init").exits(0);
    repo.yiac("validate").exits(0).says("2 stacks");
    repo.write(
        "environments/dev/resources.yaml",
        "resource.terraform_data: {a: {}}",
    );
    repo.yiac("validate").exits(2).says("belongs to no stack");
}
