//! What existing code reads and is given, in the many ways that people write it.

use yiac_test::Sandbox;

const ROOT: &str = r#"
locals { root_dir = get_parent_terragrunt_dir() }
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_parent_terragrunt_dir()}/../state/${path_relative_to_include()}/terraform.tfstate" }
}"#;
const READER: &str = "variable \"x\" {}\nresource \"terraform_data\" \"a\" { input = var.x }\noutput \"x\" { value = var.x }\n";

/// Units under `dev/`, each with its name, its Terragrunt code and its module.
fn units(all: &[(&str, &str, &str)]) -> Sandbox {
    let repo = Sandbox::empty();
    repo.write("root.hcl", ROOT).write(
        "config.yaml",
        "stacks: [{path: dev/*, environment: dev, kind: terragrunt}]",
    );
    for (name, unit, module) in all {
        let include = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }";
        repo.write(
            &format!("dev/{name}/terragrunt.hcl"),
            format!("{include}\n{unit}\n"),
        );
        repo.write(&format!("dev/{name}/main.tf"), module);
    }
    repo
}

fn on_vpc(options: &str, rest: &str) -> String {
    format!("dependency \"vpc\" {{\n config_path = \"../vpc\"\n {options}\n}}\n{rest}")
}

#[test]
fn a_mock_that_is_merged_into_real_outputs_is_never_applied() {
    let merged = |how: &str, mocks: &str| {
        format!("mock_outputs_merge_strategy_with_state = \"{how}\"\nmock_outputs = {mocks}")
    };
    let deep = merged(
        "deep_map_only",
        "{ net = { id = \"MOCK\", sg = \"MOCK\" } }",
    );
    let whole = "locals { mocks = { x = \"MOCK\" } }\ninputs = dependency.vpc.outputs";
    let repo = units(&[
        ("vpc", "", "output \"net\" { value = { id = \"real\" } }"),
        (
            "whole",
            &on_vpc(&merged("shallow", "local.mocks"), whole),
            READER,
        ),
        (
            "deep",
            &on_vpc(&deep, "inputs = { x = dependency.vpc.outputs.net.sg }"),
            READER,
        ),
        (
            "real",
            &on_vpc(&deep, "inputs = { x = dependency.vpc.outputs.net.id }"),
            READER,
        ),
    ]);
    let applied = repo.yiac("apply --yes --format json").never_says("MOCK");
    let statuses = ["whole", "deep", "real"]
        .map(|name| applied.stack(&format!("dev/{name}"))["status"].take());
    assert_eq!(statuses, ["waiting", "waiting", "applied"]);
    repo.edit(
        "dev/whole/terragrunt.hcl",
        "= local.mocks",
        "= merge(local.mocks, {})",
    );
    repo.yiac("validate")
        .exits(2)
        .says("cannot work out the keys of these mocks");
}

#[test]
fn a_sensitive_output_stays_hidden_in_a_unit_that_does_not_mark_it() {
    let repo = units(&[
        (
            "vpc",
            "",
            "output \"pw\" {\n value = \"c0rrect-one\"\n sensitive = true\n}",
        ),
        (
            "app",
            &on_vpc("", "inputs = { x = \"as ${dependency.vpc.outputs.pw}\" }"),
            READER,
        ),
    ]);
    repo.yiac("apply --yes").exits(0).never_says("c0rrect");
    repo.yiac("output dev/app")
        .exits(0)
        .says("as (sensitive)")
        .never_says("c0rrect");
    repo.edit("dev/vpc/main.tf", "one", "two")
        .yiac("apply --yes")
        .exits(0)
        .says("dev/app: 1 updated")
        .never_says("c0rrect");
}

#[test]
fn each_way_to_name_a_file_makes_it_affect_its_stack_alone() {
    let extra = |line: &str| format!("terraform {{\n extra_arguments \"a\" {{\n {line}\n }}\n}}");
    let data = |line: &str| {
        format!("locals {{ here = path.module }}\ndata \"archive_file\" \"a\" {{\n {line}\n}}")
    };
    let source = "terraform { source = \"../../modules//x\" }";
    let common = "include \"common\" { path = \"${get_repo_root()}/_common/${basename(get_terragrunt_dir())}.hcl\" }";
    let cases = [
        (
            "flag",
            extra("arguments = [\"-var-file=${get_repo_root()}/a.tfvars\"]"),
            String::new(),
            "a.tfvars",
        ),
        (
            "input",
            "inputs = { x = \"${get_repo_root()}/lambda\" }".into(),
            String::new(),
            "lambda/a.py",
        ),
        (
            "copied",
            source.into(),
            String::new(),
            "dev/copied/files/p.json",
        ),
        (
            "laid",
            source.into(),
            "module \"y\" { source = \"../y\" }".into(),
            "modules/y/main.tf",
        ),
        (
            "bare",
            "terraform { source = \"src\" }".into(),
            String::new(),
            "dev/bare/src/main.tf",
        ),
        ("named", common.into(), String::new(), "_common/named.hcl"),
        (
            "local",
            String::new(),
            data("source_dir = \"${local.here}/../../one\""),
            "one/a",
        ),
        (
            "format",
            String::new(),
            data("x = format(\"%s/../../two\", path.module)"),
            "two/a",
        ),
        (
            "plain",
            String::new(),
            data("source_dir = \"../../three\"\n path = \"/\""),
            "three/a",
        ),
    ];
    let repo = units(
        &cases
            .each_ref()
            .map(|(name, unit, module, _)| (*name, unit.as_str(), module.as_str())),
    );
    cases
        .iter()
        .for_each(|(.., path)| _ = repo.write(path, "# one\n"));
    repo.write("modules/x/main.tf", "").commit();
    for (name, .., path) in cases {
        let listed = repo
            .write(path, "# two\n")
            .yiac("list --changed-since HEAD --format json")
            .exits(0)
            .json();
        let ids: Vec<_> = listed["stacks"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["id"].as_str().unwrap())
            .collect();
        assert_eq!(ids, [format!("dev/{name}")]);
        repo.commit();
    }
    repo.write(
        "dev/flag/terragrunt.hcl",
        extra("optional_var_files = split(\",\", \"a,b\")"),
    )
    .commit();
    repo.yiac("list --changed-since HEAD")
        .exits(0)
        .says("cannot be worked out");
}

#[test]
fn a_dependency_may_be_named_by_another_files_local() {
    let app = r#"
locals { e = read_terragrunt_config(find_in_parent_folders("env.hcl")) }
dependency "vpc" { config_path = "${dirname(find_in_parent_folders("root.hcl"))}/${local.e.locals.env}/vpc" }"#;
    let repo = units(&[("vpc", "", ""), ("app", app, "")]);
    repo.write("dev/env.hcl", "locals { env = \"dev\" }")
        .yiac("graph --stacks --format dot")
        .exits(0)
        .says("->");
}

const ONE: &str = "resource \"terraform_data\" \"a\" {}\n";

#[test]
fn a_state_that_run_could_not_save_outlives_the_units_cache() {
    let repo = units(&[("a", "", ONE)]);
    repo.yiac("apply --yes").exits(0);
    repo.write("dev/a/more.tf", ONE.replace("\"a\"", "\"b\""));
    // The local backend fails when it cannot write its backup.
    let backup = repo.beside("state/dev/a/terraform.tfstate.backup");
    let _ = std::fs::remove_file(&backup);
    std::fs::create_dir(&backup).unwrap();
    let kept = ".yiac/stacks/dev/a/errored.tfstate";
    repo.yiac("run dev/a -- apply -auto-approve")
        .exits(1)
        .says(kept);
    assert!(repo.read(kept).contains("\"b\""));
    repo.yiac("plan").exits(3).says(kept);
}

#[test]
fn a_stranded_state_that_came_with_a_units_source_is_never_pushed() {
    let repo = units(&[("a", "terraform { source = \"../../module\" }", "")]);
    repo.write("module/one.tf", ONE);
    repo.yiac("apply --yes").exits(0);
    let state = "../state/dev/a/terraform.tfstate";
    let mut stale: serde_json::Value = repo.read(state).parse().unwrap();
    stale["serial"] = 100.into();
    let more = "resource \"terraform_data\" \"b\" {\n provisioner \"local-exec\" { command = \"exit 1\" }\n}";
    repo.write("module/errored.tfstate", stale.to_string())
        .write("module/more.tf", more);
    repo.yiac("apply --yes")
        .exits(1)
        .never_says("could not write its state");
    assert!(repo.read(state).contains("\"b\""));
}

#[test]
fn a_cache_that_a_killed_run_set_aside_is_never_deleted() {
    let repo = units(&[("a", "", ONE)]);
    let aside = "dev/a/.terragrunt-cache.yours/errored.tfstate";
    repo.write(aside, "older")
        .write("dev/a/.terragrunt-cache/file", "newer");
    repo.yiac("plan")
        .exits(1)
        .says("dev/a/.terragrunt-cache.yours");
    assert_eq!(repo.read(aside), "older");
    assert_eq!(repo.read("dev/a/.terragrunt-cache/file"), "newer");
}
