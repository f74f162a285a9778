//! `path.module` and `path.cwd` are the same in every run, and what they are by hand.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use yiac_test::{Outcome, Sandbox, files};

use crate::{APP, ENGINES, app, root};

const PATHS: &str = r#"resource "terraform_data" "paths" {
  input = [path.module, abspath(path.module), path.root, path.cwd, file("${path.module}/note.txt")]
}
"#;

/// A git repository whose module records its paths, as does a module inside it, and a call of it.
fn library() -> (Sandbox, String) {
    let library = Sandbox::empty();
    library.write(
        "fn/main.tf",
        format!("{PATHS}module \"inner\" {{ source = \"../inner\" }}\n"),
    );
    library
        .write("inner/main.tf", PATHS)
        .write("fn/note.txt", "outer")
        .write("inner/note.txt", "inner")
        .commit();
    let call = format!(
        "module \"fn\" {{ source = \"git::file://{}//fn\" }}\n",
        library.root.display()
    );
    (library, call)
}

fn by_hand(repo: &Sandbox, folder: &str, command: &str) {
    let mut words = command.split(' ');
    Outcome::of(
        repo.command(words.next().unwrap())
            .args(words)
            .current_dir(repo.root.join(folder)),
    )
    .exits(0);
}

fn contents(repo: &Sandbox, folder: &str) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    files(&repo.root.join(folder))
        .into_iter()
        .map(|path| (path.clone(), fs::read(path).unwrap()))
        .collect()
}

#[test]
fn a_root_that_was_applied_by_hand_is_unchanged_and_keeps_its_own_modules() {
    let (_library, call) = library();
    for (engine, program) in ENGINES.into_iter().zip(["tofu", "terraform"]) {
        let repo = root(engine, &call);
        by_hand(&repo, "app", &format!("{program} init"));
        by_hand(&repo, "app", &format!("{program} apply -auto-approve"));
        repo.write("app/.terraform/modules/fn/fn/note.txt", "edited by hand");
        let before = contents(&repo, "app");
        repo.yiac("plan").exits(0).says("Plan: no changes");
        assert_eq!(contents(&repo, "app"), before);

        fs::remove_dir_all(repo.root.join("app/.terraform")).unwrap();
        repo.yiac("plan").exits(0).says("Plan: no changes");
        assert!(!repo.exists("app/.terraform"));
    }
}

#[test]
fn stacks_that_share_a_folder_each_get_the_release_that_their_variables_name() {
    let (library, call) = library();
    library.git("tag one");
    library.write("fn/note.txt", "newer").commit();
    library.git("tag two");
    let code = call.replace("//fn", "//fn?ref=${var.release}");
    let repo = root(
        ENGINES[0],
        &format!("{code}variable \"release\" {{}}\nterraform {{\n backend \"local\" {{}}\n}}\n"),
    );
    let entry = |(id, release): (&str, &str)| {
        repo.write(
            &format!("app/{id}.tfvars"),
            format!("release = \"{release}\""),
        );
        format!(
            "- {{path: app, id: {id}, environment: dev, var_files: [{id}.tfvars], backend_config: {{path: {id}}}}}\n"
        )
    };
    repo.write(
        "config.yaml",
        format!(
            "stacks:\n{}",
            [("a", "one"), ("b", "one"), ("c", "two")]
                .map(entry)
                .concat()
        ),
    );
    let applied = repo.yiac("apply --yes --jobs 3 --format json").exits(0);
    let has = |id: &str, note: &str| applied.stack(id)["changes"].to_string().contains(note);
    assert!(
        has("a", "outer") && has("b", "outer") && has("c", "newer") && !has("c", "outer"),
        "{applied}"
    );
}

#[test]
fn a_yaml_stack_whose_module_calls_a_remote_one_settles() {
    let ((_library, call), repo) = (library(), app("wrapper: {a: {}}"));
    repo.write("modules/wrapper/main.tf", call);
    let digest = |command: &str| repo.yiac(command).exits(0).stack(APP)["digest"].take();
    assert_eq!(
        digest("plan --format json"),
        digest("apply --yes --format json")
    );
    repo.yiac("plan").exits(0).says("Plan: no changes");
    assert!(!repo.exists(".yiac/stacks/lab/dev/app/.terraform"));
}

#[test]
fn a_unit_runs_in_its_usual_cache_which_is_private_and_then_removed() {
    let ((_library, call), repo) = (library(), Sandbox::empty());
    let unit = r#"
terraform {
  source = "../module"
  before_hook "mode" {
    commands = ["plan"]
    execute  = ["cp", "-Rp", "${get_terragrunt_dir()}/.terragrunt-cache", "${get_terragrunt_dir()}/../seen"]
  }
}
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_terragrunt_dir()}/../unit.tfstate" }
}"#;
    repo.write("unit/terragrunt.hcl", unit)
        .write("module/main.tf", call);
    repo.write(
        "config.yaml",
        "stacks: [{path: unit, environment: dev, kind: terragrunt}]",
    );
    by_hand(
        &repo,
        "unit",
        "terragrunt run --non-interactive -- apply -auto-approve",
    );
    let before = contents(&repo, "unit");
    repo.yiac("plan").exits(0).says("Plan: no changes");
    assert_eq!(contents(&repo, "unit"), before);
    assert_eq!(
        repo.root
            .join("seen")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o700
    );

    fs::remove_dir_all(repo.root.join("unit/.terragrunt-cache")).unwrap();
    let status = repo.yiac("plan --format json").exits(0).stack("unit")["status"].take();
    assert_eq!(
        (status, repo.exists("unit/.terragrunt-cache")),
        ("unchanged".into(), false)
    );
}
