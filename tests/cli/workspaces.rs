//! Which state an existing stack runs against: its workspace, its backend's key, its variables and its engine.

use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox, Service, tools};

use crate::{ENGINES, root};

const SITE: &str = "resource \"terraform_data\" \"site\" { input = terraform.workspace }\n";

fn state(repo: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&repo.read(path)).unwrap()
}

/// The `input` of the first resource in a state file.
fn input(repo: &Sandbox, path: &str) -> Value {
    state(repo, path)["resources"][0]["instances"][0]["attributes"]["input"]["value"].clone()
}

fn by_hand(repo: &Sandbox, args: &str) {
    Outcome::of(repo.command("tofu").arg("-chdir=app").args(args.split(' '))).exits(0);
}

/// Units under `live`, whose states lie beside the repository. `key` is the state's name, in HCL.
fn units(keys: &str, key: &str) -> Sandbox {
    let repo = Sandbox::empty();
    let states = repo.beside("state");
    let states = states.display();
    repo.write(
        "config.yaml",
        format!("stacks:\n  - path: live/*\n    kind: terragrunt\n    {keys}\n"),
    )
    .write(
        "root.hcl",
        format!(
            r#"remote_state {{
  backend  = "local"
  generate = {{ path = "backend.tf", if_exists = "overwrite" }}
  config   = {{ path = "{states}/{key}.tfstate", workspace_dir = "{states}/{key}" }}
}}
"#
        ),
    );
    repo
}

fn unit(repo: &Sandbox, name: &str, config: &str, code: &str) {
    let include = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n";
    repo.write(
        &format!("live/{name}/terragrunt.hcl"),
        format!("{include}{config}"),
    )
    .write(&format!("live/{name}/main.tf"), code);
}

#[test]
fn each_workspace_is_a_stack_with_its_own_state_settings_and_variables() {
    for engine in ENGINES {
        let code = "variable \"size\" {}\nvariable \"zone\" {}\n\
            resource \"terraform_data\" \"a\" { input = \"${terraform.workspace} ${var.size} ${var.zone}\" }\n";
        let repo = root(engine, code);
        let keys = r#"var_files: ["${workspace}.tfvars"], env: {TF_VAR_zone: "${name}-a"},
            workspaces: {blue: {}, prod: {environment: prod, env: {TF_VAR_zone: b}}}"#;
        repo.edit(
            "config.yaml",
            "environment: dev",
            &format!("environment: dev, {keys}"),
        )
        .write("app/blue.tfvars", "size = 1")
        .write("app/prod.tfvars", "size = 9");

        repo.yiac("apply app --yes")
            .exits(3)
            .says("app@prod is production");
        repo.yiac("apply app --yes --break-glass test").exits(0);
        let states = "app/terraform.tfstate.d";
        assert_eq!(
            input(&repo, &format!("{states}/blue/terraform.tfstate")),
            "blue 1 app-a"
        );
        assert_eq!(
            input(&repo, &format!("{states}/prod/terraform.tfstate")),
            "prod 9 b"
        );

        let stack = repo
            .yiac("plan app@prod --format json")
            .exits(0)
            .stack("app@prod");
        assert_eq!(stack["status"], "unchanged");
        assert_eq!(
            stack["state"],
            format!("local:./{states}/prod/terraform.tfstate")
        );
    }
}

#[test]
fn a_stack_that_is_run_in_a_workspace_by_hand_must_name_it() {
    let mut repo = root(ENGINES[0], SITE);
    for args in ["init", "workspace new prod", "apply -auto-approve"] {
        by_hand(&repo, args);
    }
    repo.yiac("plan")
        .exits(3)
        .says("names no workspace, but `prod` is selected in its folder");

    by_hand(&repo, "workspace select default");
    repo.yiac("destroy --yes")
        .exits(3)
        .says("the default one is empty, and its backend also has `prod`");

    by_hand(&repo, "apply -auto-approve");
    repo.yiac("plan")
        .exits(3)
        .says("app/main.tf:1 reads the workspace's name");

    repo.set("TF_WORKSPACE", "prod");
    repo.yiac("plan").exits(3).says("TF_WORKSPACE is `prod`");

    repo.edit("config.yaml", "dev", "dev, workspace: default");
    repo.yiac("plan").exits(0).says("no changes");
    repo.edit("config.yaml", "default", "prod");
    repo.yiac("plan").exits(0).says("no changes");
}

#[test]
fn one_entry_gives_each_folder_its_key_and_doctor_says_what_each_state_holds() {
    let (mut repo, aws) = (Sandbox::empty(), Service::aws());
    repo.reach(&aws);
    for name in ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"] {
        repo.set(name, "local");
    }
    repo.write(
        "config.yaml",
        r#"stacks:
  - path: roots/*
    id: ${name}
    environment: dev
    workspace: blue
    backend_config: {bucket: acme-state, key: "${folder}.tfstate", region: eu-west-1, use_path_style: true}
"#,
    );
    for name in ["db", "web"] {
        let code = format!("terraform {{\n  backend \"s3\" {{}}\n}}\n{SITE}");
        repo.write(&format!("roots/{name}/main.tf"), code);
    }
    repo.yiac("apply db --yes").exits(0);
    assert!(
        aws.get("/acme-state/env:/blue/roots/db.tfstate")
            .contains("\"blue\"")
    );

    repo.yiac("doctor")
        .says("its state at s3://acme-state/env:/blue/roots/db.tfstate holds 1 resource")
        .says("its state at s3://acme-state/env:/blue/roots/web.tfstate holds no resources");
    assert!(
        !aws.get("/acme-state").contains("roots/web"),
        "doctor creates no workspace"
    );
}

#[test]
fn units_read_their_dependencies_in_their_own_workspace() {
    let workspaces = "environment: ${workspace}\n    workspaces: {blue: {}, green: {}}";
    let repo = units(workspaces, "${path_relative_to_include()}");
    unit(
        &repo,
        "net",
        "",
        "output \"name\" { value = terraform.workspace }",
    );
    unit(
        &repo,
        "web",
        "dependency \"net\" { config_path = \"../net\" }\ninputs = { net = dependency.net.outputs.name }",
        "variable \"net\" { type = string }\nresource \"terraform_data\" \"a\" { input = var.net }",
    );
    repo.yiac("apply --yes").exits(0);
    for name in ["blue", "green"] {
        assert_eq!(
            input(
                &repo,
                &format!("../state/live/web/{name}/terraform.tfstate")
            ),
            name
        );
    }
    repo.yiac("doctor")
        .says("/state/live/web/green/terraform.tfstate holds 1 resource");

    let lone = "  - {path: live/net, kind: terragrunt, environment: blue, workspace: blue}\n";
    repo.write("config.yaml", repo.read("config.yaml") + lone);
    repo.yiac("validate")
        .exits(2)
        .says("no stack of `live/net` has the state that `live/web@green` would read");
}

#[test]
fn a_terragrunt_hook_may_not_select_another_workspace() {
    let repo = units("environment: dev", "one");
    let hook = r#"terraform {
  before_hook "select" {
    commands = ["plan"]
    execute  = ["tofu", "workspace", "select", "-or-create", "blue"]
  }
}"#;
    unit(&repo, "job", hook, SITE);
    repo.yiac("apply --yes")
        .exits(3)
        .says("hooks selects the workspace `blue`");
}

#[test]
fn a_variable_that_picks_a_units_state_comes_from_its_entry() {
    let mut repo = units(
        "environment: dev\n    env: {STAGE: live}",
        r#"${get_env("STAGE", "dev")}"#,
    );
    repo.set("STAGE", "laptop");
    unit(
        &repo,
        "app",
        "",
        "resource \"terraform_data\" \"a\" { input = \"x\" }",
    );
    repo.yiac("apply --yes").exits(0);
    assert_eq!(input(&repo, "../state/live.tfstate"), "x");

    repo.edit("config.yaml", "STAGE: live", "STAGE: lvie");
    repo.yiac("plan")
        .exits(3)
        .says("its state is empty, but seems to have been at");

    unit(
        &repo,
        "web",
        "dependency \"app\" { config_path = \"../app\" }\ninputs = dependency.app.outputs",
        "",
    );
    let other = "  - {path: live/web, kind: terragrunt, environment: dev, env: {STAGE: test}}\n";
    repo.write("config.yaml", repo.read("config.yaml") + other);
    repo.yiac("validate")
        .exits(2)
        .says("no stack of `live/app` has the state that `live/web` would read");
}

#[test]
fn a_stack_runs_on_its_own_engine_and_a_yaml_stack_reads_it() {
    let mut repo = root(
        ENGINES[0],
        "resource \"terraform_data\" \"a\" {}\noutput \"word\" { value = terraform.workspace }",
    );
    let oldest = tools().join("oldest/bin");
    repo.set(
        "PATH",
        format!(
            "{}:{}:/usr/bin:/bin",
            tools().join("bin").display(),
            oldest.display()
        ),
    );
    repo.edit("config.yaml", "dev}]", "dev, workspace: blue, engine: {name: terraform, version: 1.5.7}}]\nbackend: {type: local, key: lab}")
        .stack("lab/dev/reader", "resource.terraform_data: {a: {input: !ref app:output.word}}");
    repo.yiac("apply --yes").exits(0);
    let (own, reader) = (
        "app/terraform.tfstate.d/blue/terraform.tfstate",
        "../state/lab/lab/dev/reader/terraform.tfstate",
    );
    let versions = [own, reader].map(|path| state(&repo, path)["terraform_version"].clone());
    assert_eq!(json!(versions), json!(["1.5.7", "1.11.5"]));
    assert_eq!(input(&repo, reader), "blue");
}

#[test]
fn the_oldest_terragrunt_applies_a_unit_and_an_older_one_is_refused() {
    let mut repo = units(
        "environment: dev\n    engine: {name: terraform, version: 1.5.7}",
        "${path_relative_to_include()}",
    );
    repo.set(
        "PATH",
        format!("{}:/usr/bin:/bin", tools().join("oldest/bin").display()),
    );
    repo.write("module/main.tf", SITE);
    unit(&repo, "app", "terraform { source = \"../../module\" }", "");
    std::fs::remove_file(repo.root.join("live/app/main.tf")).unwrap();
    repo.yiac("apply --yes").exits(0).says("1 created");
    repo.yiac("plan").exits(0).says("no changes");

    unit(&repo, "bare", "", SITE);
    repo.yiac("plan live/bare")
        .exits(1)
        .says("Use Terragrunt 1.0 or newer");

    repo.edit(
        "config.yaml",
        "engine: {name: terraform, version: 1.5.7}",
        "",
    );
    repo.script("terragrunt", "echo terragrunt version v0.67.16");
    repo.set(
        "PATH",
        format!(
            "{}:{}",
            repo.beside("bin").display(),
            tools().join("bin").display()
        ),
    );
    repo.yiac("plan live/app")
        .exits(1)
        .says("Terragrunt 0.67.16")
        .says("is too old");
}

#[test]
fn after_names_a_folders_stack_in_the_same_workspace_or_else_all_of_them() {
    let repo = Sandbox::empty();
    repo.write(
        "config.yaml",
        "stacks:
  - {path: net, environment: dev, workspaces: {a: {}, b: {}}}
  - {path: web, environment: dev, workspaces: {a: {}}, after: [net]}
  - {path: dns, environment: dev, after: [net]}
",
    );
    for folder in ["net", "web", "dns"] {
        repo.write(&format!("{folder}/main.tf"), "");
    }
    let edges = [("net@a", "dns"), ("net@a", "web@a"), ("net@b", "dns")];
    assert_eq!(
        repo.yiac("graph --format json").exits(0).json()["edges"],
        json!(edges.map(|(from, to)| json!({"from": from, "to": to})))
    );
}

#[test]
fn each_mistake_in_these_keys_is_named() {
    for (keys, message) in [
        (
            "workspace: a, workspaces: {b: {}}",
            "both `workspace` and `workspaces`",
        ),
        ("workspaces: [a, b]", "`workspaces` must be a map of names"),
        ("workspaces: {a: prod}", "a workspace takes a map of keys"),
        (
            "workspaces: {a: {path: other}}",
            "`path` cannot be set for one workspace",
        ),
        ("workspace: a/b", "`a/b` cannot name a workspace"),
        ("id: '${foldr}'", "`${foldr}` is not a placeholder"),
        (
            "env: {A: '${workspace}'}",
            "`${workspace}` has no value here",
        ),
        ("env: {TF_WORKSPACE: a}", "use the key `workspace`"),
        ("secrets: [TF_WORKSPACE]", "use the key `workspace`"),
        (
            "env: {TF_CLI_ARGS_plan: -refresh=false}",
            "cannot be set for a stack",
        ),
        ("env: {YIAC_SECRETS: a}", "one of yiac's own variables"),
        (
            "env: {A: b}, secrets: [A]",
            "under both `env` and `secrets`",
        ),
        ("engine: {version: 1.5.7}", "OpenTofu 1.5.7 is too old"),
        (
            "engine: {name: terraform, version: '~> 1.9'}",
            "not an exact version",
        ),
        (
            "hooks: {before_plan: make build}",
            "a list of a program and its arguments",
        ),
        ("hooks: {after_plan: [make]}", "unknown field `after_plan`"),
    ] {
        let repo = root(ENGINES[0], "");
        repo.edit("config.yaml", "dev", &format!("dev, {keys}"));
        let outcome = repo
            .yiac("list")
            .exits(2)
            .says(message)
            .says("config.yaml:2");
        assert_eq!(outcome.stderr.matches("error:").count(), 1, "{outcome}");
    }
}
