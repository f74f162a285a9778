//! A stack with its own code is destroyed from the last commit that had it.

use crate::repo::{Repo, assert_has};

/// A root and a unit, applied, and the `config.yaml` that lacks them.
fn applied() -> (Repo, String) {
    let repo = Repo::new();
    let backend = |name: &str| {
        format!(
            "terraform {{\n backend \"local\" {{ path = \"{}\" }}\n}}\n",
            repo.beside(name).display()
        )
    };
    repo.write("module/main.tf", "resource \"terraform_data\" \"a\" {}")
        .write(
            "root/main.tf",
            backend("root.tfstate") + "module \"m\" { source = \"../module\" }",
        );
    repo.write(
        "unit/terragrunt.hcl",
        "terraform { source = \"${get_repo_root()}/module\" }",
    )
    .write("unit/backend.tf", backend("unit.tfstate"));
    let config = repo.read("config.yaml");
    repo.write("config.yaml", format!("{config}stacks: [{{path: root, environment: lab-dev}}, {{path: unit, environment: lab-dev, kind: terragrunt}}]"));
    repo.push().play().ends(0, "root applied, unit applied");
    (repo, config)
}

#[test]
fn a_deleted_unit_and_root_are_destroyed_as_they_were() {
    let (repo, config) = applied();
    repo.git("rm -r --quiet root unit module");
    repo.write("config.yaml", config);
    repo.pull(1).play().ends(0, "root changes, unit changes");
    assert_has(
        &repo.comment(1),
        "**delete** `module.m.terraform_data.a` in `root`",
    );
    repo.merge(1).play().ends(0, "root applied, unit applied");
    assert!(!repo.read("../unit.tfstate").contains("terraform_data"));
}

#[test]
fn a_stack_that_was_let_go_survives_its_folder_though_no_run_came_between() {
    let (repo, config) = applied();
    repo.write("config.yaml", config);
    repo.push();
    repo.git("rm -r --quiet root unit module");
    repo.push();
    repo.push().play().ends(0, "");
    assert!(repo.read("../root.tfstate").contains("terraform_data"));
}

#[test]
fn a_rebase_that_removes_the_entry_and_then_the_folder_does_what_its_comment_showed() {
    let (repo, config) = applied();
    repo.git("checkout --quiet -b change-1");
    repo.write("config.yaml", config).commit();
    repo.git("rm -r --quiet root unit module");
    repo.pull(1).play().ends(0, "root changes, unit changes");
    repo.rebase(1).play().ends(0, "root applied, unit applied");
    assert!(!repo.read("../root.tfstate").contains("terraform_data"));
}

#[test]
fn a_deleted_unit_finds_the_state_that_its_checkouts_name_chooses_and_has_one_path_in_every_job() {
    let repo = Repo::new();
    let unit = r#"
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "STATES/${basename(get_repo_root())}.tfstate" }
}
terraform {
  before_hook "where" {
    commands = ["plan"]
    execute  = ["sh", "-c", "pwd -P >> STATES/paths"]
  }
}"#;
    let (states, config) = (repo.beside("states"), repo.read("config.yaml"));
    repo.write("../states/paths", "")
        .write("unit/main.tf", "resource \"terraform_data\" \"a\" {}");
    repo.write(
        "unit/terragrunt.hcl",
        unit.replace("STATES", states.to_str().unwrap()),
    );
    repo.write(
        "config.yaml",
        format!("{config}stacks: [{{path: unit, environment: lab-dev, kind: terragrunt}}]"),
    );
    repo.push().play().ends(0, "unit applied");
    repo.git("rm -r --quiet unit");
    repo.write("config.yaml", config)
        .write("../states/paths", "");
    repo.push().play().ends(0, "unit applied");
    assert!(
        !repo
            .read("../states/work.tfstate")
            .contains("terraform_data")
    );
    let paths = repo.read("../states/paths");
    assert!(
        paths.lines().count() > 1 && paths.lines().all(|path| paths.starts_with(path)),
        "{paths}"
    );
}

#[test]
fn a_deleted_stack_is_not_destroyed_while_it_holds_anothers_state_storage() {
    let (repo, config) = applied();
    let mut state: serde_json::Value = repo.read("../root.tfstate").parse().unwrap();
    state["resources"][0]["type"] = "aws_s3_bucket".into();
    state["resources"][0]["instances"][0]["attributes"] = serde_json::json!({ "bucket": "shared" });
    repo.write("../root.tfstate", state.to_string())
        .git("rm -r --quiet root");
    // Only the declaration matters: this stack's own plan fails, since its backend lacks a key.
    repo.write(
        "tenant/main.tf",
        "terraform {\n backend \"s3\" { bucket = \"shared\" }\n}",
    );
    let stacks = "[{path: tenant, environment: lab-dev}, {path: unit, environment: lab-dev, kind: terragrunt}]";
    repo.write("config.yaml", format!("{config}stacks: {stacks}"));
    repo.pull(1).play().ends(1, "root blocked, tenant failed");
    assert_has(
        &repo.comment(1),
        "`root`: it holds the storage of the state of `tenant`",
    );
}

#[test]
fn a_workspace_with_hooks_is_reviewed_applied_and_destroyed() {
    let repo = Repo::new();
    let (states, log) = (repo.beside("workspaces"), repo.beside("hooks.log"));
    let config = repo.read("config.yaml");
    let entry = format!(
        "stacks:
  - path: app
    environment: lab-dev
    env: {{LOG: {log:?}}}
    hooks: {{before_plan: [sh, note.sh, plan], after_apply: [sh, note.sh, applied]}}
    workspaces: {{blue: {{}}}}
"
    );
    let backend =
        format!("terraform {{\n backend \"local\" {{ workspace_dir = {states:?} }}\n}}\n");
    repo.write("config.yaml", format!("{config}{entry}"))
        .write("app/note.sh", "echo \"$1 $TF_WORKSPACE\" >>\"$LOG\"")
        .write(
            "app/main.tf",
            backend + "resource \"terraform_data\" \"a\" {}",
        );
    repo.pull(1).play().ends(0, "app@blue changes");
    assert_has(
        &repo.comment(1),
        "A hook runs `sh note.sh applied` after each apply.",
    );
    assert_eq!(repo.read(&log), "plan blue\n");

    repo.merge(1).play().ends(0, "app@blue applied");
    assert!(repo.read(&log).ends_with("plan blue\napplied blue\n"));
    repo.push().play().ends(0, "");

    repo.git("rm -r --quiet app");
    repo.write("config.yaml", config);
    repo.push().play().ends(0, "app@blue applied");
    assert!(
        !repo
            .read(states.join("blue/terraform.tfstate"))
            .contains("terraform_data")
    );
    assert_eq!(repo.read(&log).matches("applied").count(), 1);
}

#[test]
fn a_root_that_does_not_load_fails_alone_and_is_planned_until_it_loads() {
    let repo = Repo::new();
    let config = repo.read("config.yaml");
    let root = |name: &str, value: &str| {
        let state = repo.beside(&format!("{name}.tfstate"));
        format!(
            "terraform {{\n backend \"local\" {{ path = {state:?} }}\n}}\nresource \"terraform_data\" \"a\" {{ input = {value} }}\n"
        )
    };
    repo.write(
        "config.yaml",
        format!("{config}stacks: [{{path: roots/*, environment: lab-dev}}]\n"),
    )
    .write("roots/a/main.tf", root("a", "1"))
    .write("roots/b/main.tf", root("b", "1"));
    repo.push()
        .play()
        .ends(0, "roots/a applied, roots/b applied");

    repo.write("roots/a/main.tf", root("a", "2"))
        .write("roots/a/hosted.tf", "terraform {\n cloud {}\n}\n")
        .write("roots/b/main.tf", root("b", "2"));
    repo.pull(1)
        .play()
        .ends(1, "roots/a failed, roots/b changes");
    assert_has(&repo.comment(1), "plans on another service");
    repo.merge(1)
        .play()
        .ends(1, "roots/a failed, roots/b applied");

    repo.git("rm --quiet roots/a/hosted.tf");
    repo.push()
        .play()
        .ends(0, "roots/a applied, roots/b unchanged");
}

#[test]
fn a_unit_whose_block_leaves_its_stack_file_is_destroyed_and_the_others_stay() {
    let repo = Repo::new();
    let state = r#"remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "STATES/${path_relative_to_include()}.tfstate" }
}"#;
    let unit = |name: &str| {
        format!(
            "unit \"{name}\" {{\n source = \"${{get_repo_root()}}/catalog\"\n path = \"{name}\"\n}}\n"
        )
    };
    let (states, config) = (repo.beside("states"), repo.read("config.yaml"));
    repo.write(
        "root.hcl",
        state.replace("STATES", states.to_str().unwrap()),
    )
    .write(
        "catalog/terragrunt.hcl",
        "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }",
    )
    .write("catalog/main.tf", "resource \"terraform_data\" \"a\" {}")
    .write("live/terragrunt.stack.hcl", unit("gone") + &unit("kept"))
    .write(
        "config.yaml",
        format!("{config}stacks: [{{path: live/*, environment: lab-dev, kind: terragrunt}}]"),
    );
    repo.push()
        .play()
        .ends(0, "live/gone applied, live/kept applied");
    repo.write("live/terragrunt.stack.hcl", unit("kept"));
    repo.push()
        .play()
        .ends(0, "live/gone applied, live/kept unchanged");
    let holds = |name: &str| {
        repo.read(format!("../states/live/.terragrunt-stack/{name}.tfstate"))
            .contains("terraform_data")
    };
    assert_eq!(["gone", "kept"].map(holds), [false, true]);
}
