//! What works with the engine by hand works here: variables, hooks, lock files and older releases.

use std::fs;

use serde_json::json;
use sha2::{Digest, Sha256};
use yiac_test::{Sandbox, tools};

use crate::engines::{stored, use_packed_mirror};
use crate::{ENGINES, app, root};

const RANDOM: &str = "resource \"random_id\" \"a\" { byte_length = 1 }\n";

fn with_var_file(engine: &str, code: &str, values: &str) -> Sandbox {
    let repo = root(engine, code);
    repo.write("app/dev.tfvars", values).edit(
        "config.yaml",
        "path: app",
        "path: app, var_files: [dev.tfvars]",
    );
    repo
}

fn lock(registry: &str, version: &str, hashes: &[&str]) -> String {
    format!(
        "provider \"{registry}/hashicorp/random\" {{\n  version = \"{version}\"\n  hashes = {}\n}}\n",
        json!(hashes)
    )
}

fn wrong_hash() -> String {
    format!("h1:{}=", "A".repeat(43))
}

#[test]
fn an_ephemeral_variable_reaches_the_apply() {
    let code = "variable \"ticket\" { ephemeral = true }\nvariable \"size\" {}\nresource \"terraform_data\" \"a\" { input = var.size }";
    for engine in ENGINES {
        with_var_file(engine, code, "ticket = \"brief\"\nsize = 2")
            .yiac("apply --yes")
            .exits(0)
            .says("1 created");
    }
}

#[test]
fn a_backend_may_read_a_variable() {
    let backend = "terraform {\n backend \"local\" { path = \"${var.stage}.tfstate\" }\n}\n";
    let code = format!("{backend}variable \"stage\" {{}}\nresource \"terraform_data\" \"a\" {{}}");
    let repo = with_var_file(ENGINES[0], &code, "stage = \"qa\"");
    repo.yiac("apply --yes").exits(0);
    assert!(repo.read("app/qa.tfstate").contains("terraform_data"));
    repo.yiac("run app -- state list")
        .exits(0)
        .says("terraform_data.a");
}

#[test]
fn a_hook_that_fails_stops_its_unit_and_is_quoted() {
    let repo = Sandbox::empty();
    repo.write(
        "config.yaml",
        "stacks: [{path: job, environment: dev, kind: terragrunt}]",
    );
    repo.write(
        "job/main.tf",
        "terraform {\n backend \"local\" {}\n}\nresource \"terraform_data\" \"a\" {}",
    );
    repo.write("job/lint.sh", "echo 'lint: it lacks an owner'\nexit 2\n");
    let state = format!(
        "remote_state {{\n backend = \"local\"\n config = {{ path = {} }}\n}}",
        json!(repo.beside("s"))
    );
    for hook in ["before_hook", "after_hook"] {
        let lint = "commands = [\"plan\"]\n execute = [\"sh\", \"lint.sh\"]";
        repo.write(
            "job/terragrunt.hcl",
            format!("{state}\nterraform {{\n {hook} \"lint\" {{\n {lint}\n }}\n}}\n"),
        );
        repo.yiac("apply --yes")
            .exits(1)
            .says("lint: it lacks an owner");
        assert!(!repo.beside("s").exists());
    }
}

#[test]
fn a_lock_file_from_another_platform_is_verified_by_the_archives_hash() {
    let mut repo = root(ENGINES[0], RANDOM);
    let archive = use_packed_mirror(&mut repo);
    let of_archive = format!("zh:{}", hex::encode(Sha256::digest(&archive)));
    let committed = lock(
        "registry.opentofu.org",
        "3.9.0",
        &[&wrong_hash(), &of_archive],
    );
    repo.write("app/.terraform.lock.hcl", &committed)
        .yiac("apply --yes")
        .exits(0)
        .says("1 created");
    // The stored copy may be running, and this lock file would make the engine write over it.
    let modified = || {
        stored(&repo, "terraform-provider-random")
            .metadata()
            .unwrap()
            .modified()
            .unwrap()
    };
    let cached = modified();
    repo.yiac("plan").exits(0);
    assert_eq!(
        (repo.read("app/.terraform.lock.hcl"), modified()),
        (committed, cached)
    );

    let of_another = format!("zh:{}", "0".repeat(64));
    repo.write(
        "app/.terraform.lock.hcl",
        lock(
            "registry.opentofu.org",
            "3.9.0",
            &[&wrong_hash(), &of_another],
        ),
    );
    repo.yiac("plan").exits(1).says("checksums");
    repo.write("app/.terraform.lock.hcl", "# empty\n")
        .yiac("plan")
        .exits(1)
        .says("hashicorp/random, which its");
}

#[test]
fn a_lock_file_of_the_other_engine_gives_its_versions_but_not_its_hashes() {
    for (engine, other) in ENGINES
        .into_iter()
        .zip(["registry.terraform.io", "registry.opentofu.org"])
    {
        let (repo, committed) = (root(engine, RANDOM), lock(other, "3.9.0", &[&wrong_hash()]));
        repo.write("app/.terraform.lock.hcl", &committed)
            .yiac("plan")
            .exits(0)
            .says("1 to create");
        assert_eq!(repo.read("app/.terraform.lock.hcl"), committed);
        repo.edit("app/.terraform.lock.hcl", "3.9.0", "3.1.0")
            .yiac("plan")
            .exits(1)
            .says("3.1.0");

        let yaml = app("resource.random_id: {a: {byte_length: 1}}");
        yaml.edit("config.yaml", "\n", &format!("\nengine: {engine}\n"));
        yaml.write(".terraform.lock.hcl", committed)
            .yiac("plan")
            .exits(0)
            .says("1 to create");
    }
}

#[test]
fn the_oldest_terraform_plans_and_applies_and_an_older_one_is_refused() {
    const OLDEST: &str = "{name: terraform, version: 1.5.7}";
    let code = "variable \"n\" {}\nresource \"random_id\" \"a\" { byte_length = var.n }\n";
    let yaml = app("resource.random_id: {a: {byte_length: 1}}");
    yaml.edit("config.yaml", "\n", &format!("\nengine: {OLDEST}\n"));
    for mut repo in [with_var_file(OLDEST, code, "n = 1"), yaml] {
        repo.set(
            "PATH",
            format!("{}:/usr/bin:/bin", tools().join("oldest/bin").display()),
        );
        repo.set("YIAC_CACHE_DIR", repo.beside("store"));
        repo.yiac("apply --yes").exits(0).says("1 created");
        repo.yiac("plan").exits(0).says("no changes");
        if repo.exists("app") {
            fs::write(
                repo.root.join("app/more.tf"),
                "module \"m\" { source = \"./absent\" }",
            )
            .unwrap();
            repo.yiac("plan")
                .exits(1)
                .says("error: Unreadable module directory");
        }
        repo.edit("config.yaml", "1.5.7", "1.4.7")
            .yiac("validate")
            .exits(2)
            .says("Terraform 1.4.7 is too old");
    }
}
