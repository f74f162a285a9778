//! A failed apply says what it made and what is left, and keeps its state though the disk is full.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::{ENGINES, root};

fn resource(name: &str, body: &str) -> String {
    format!("resource \"terraform_data\" \"{name}\" {{\n{body}\n}}\n")
}

#[test]
fn a_failed_apply_tells_done_from_half_done_and_not_begun() {
    for engine in ENGINES {
        let repo = root(
            engine,
            &["old", "gone", "swapped"]
                .map(|name| resource(name, ""))
                .concat(),
        );
        repo.yiac("apply --yes").exits(0);
        let fails = "provisioner \"local-exec\" { command = \"exit 1\" }";
        let code = [
            resource("renamed", ""),
            "moved {\n from = terraform_data.old\n to = terraform_data.renamed\n}\n".into(),
            resource("new", "count = 2"),
            resource(
                "broken",
                &format!("depends_on = [terraform_data.new]\n{fails}"),
            ),
            resource("swapped", "triggers_replace = terraform_data.broken.id"),
            resource("last", "depends_on = [terraform_data.broken]"),
        ];
        let comment = repo
            .write("app/main.tf", code.concat())
            .yiac("apply --yes --format markdown")
            .exits(1);
        comment
            .says("Apply: 1 stack failed; 2 created, 1 deleted, 1 moved; still 2 to create, 1 to replace")
            .says("The old one is deleted, and the new one is not ready: replace `terraform_data.swapped`.")
            .says("perhaps partly done: create `terraform_data.broken`.")
            .says("Done: delete `terraform_data.gone`, create `terraform_data.new[0]`, create `terraform_data.new[1]`")
            .says("Not begun: create `terraform_data.last`.");
        let again = repo.yiac("apply --yes --format json").exits(1).stack("app");
        assert_eq!(
            (&again["finished"], &again["counts"]["create"]),
            (&json!(null), &json!(2))
        );
    }
}

/// Lets the engine write its lock, but no file as long as a state.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 1";

fn long_resource() -> String {
    resource("a", &format!("input = \"{}\"", "x".repeat(2000)))
}

#[test]
fn a_state_that_no_file_could_take_is_saved_from_the_engines_output() {
    for (engine, program) in ENGINES.into_iter().zip(["tofu", "terraform"]) {
        let mut repo = root(engine, &long_resource());
        // By the next try there is room, and the file that was cut short is gone.
        repo.wrap(
            program,
            &format!(
                "case \"$2 $3\" in apply*) {FULL_DISK};; 'state push') rm terraform.tfstate;; esac"
            ),
        );
        repo.yiac("apply --yes")
            .exits(1)
            .says("a later try saved it")
            .says("Done: create `terraform_data.a`");
        assert!(!repo.exists("app/errored.tfstate"));
        repo.yiac("plan").exits(0).says("no changes");
    }
}

#[test]
fn a_state_goes_wherever_there_is_room() {
    let mut repo = root(ENGINES[0], &long_resource());
    // A file in place of the work folder leaves no room there either.
    let work = repo.root.join(".yiac/stacks/app");
    repo.wrap(
        "tofu",
        &format!(
            "[ \"$2\" = apply ] && {{ rmdir {0}; touch {0}; {FULL_DISK}; }}",
            work.display()
        ),
    );
    let failed = repo
        .yiac("apply --yes")
        .exits(1)
        .says("terraform_data.a is \"")
        .never_says("\"lineage\"");
    let failed = failed.never_says("printed above");
    let is_state = |path: &std::path::PathBuf| path.extension().is_some_and(|it| it == "tfstate");
    let kept = yiac_test::files(&repo.beside("home"))
        .into_iter()
        .find(is_state)
        .unwrap();
    failed
        .says(&format!("It is in {}", kept.display()))
        .says("cut short, delete it first");
    assert_eq!(kept.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    [work, repo.root.join("app/terraform.tfstate")]
        .iter()
        .for_each(|path| std::fs::remove_file(path).unwrap());
    repo.yiac(&format!("run app -- state push {}", kept.display()))
        .exits(0);
    repo.yiac("plan").exits(0).says("no changes");
}

#[test]
fn a_state_that_an_apply_by_hand_stranded_blocks_and_is_kept() {
    let repo = root(ENGINES[0], &resource("a", ""));
    repo.yiac("apply --yes").exits(0);
    let mut stale: serde_json::Value = repo.read("app/terraform.tfstate").parse().unwrap();
    stale["serial"] = 100.into();
    repo.write("app/errored.tfstate", stale.to_string())
        .write("app/more.tf", resource("b", ""));
    repo.yiac("apply --yes")
        .exits(3)
        .says("app/errored.tfstate");
    assert_eq!(repo.read("app/errored.tfstate"), stale.to_string());
}
