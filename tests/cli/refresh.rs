//! What a plan reads from the cloud. Here the cloud is a folder, and a file that is deleted has drifted.

use yiac_test::Sandbox;

use crate::{APP, ENGINES, app, root};

const NOTE: &str = "This plan refreshed only what it changes, and what that reads.";

const FILES: &str = r#"
resource "local_file" "all" {
  for_each = toset(["apart", "edited $${x}"])
  filename = "../${substr(each.key, 0, 4)}"
  content  = startswith(each.key, "edited") ? "first" : "same"
}
resource "local_file" "read" {
  filename = "../read"
  content  = "same"
}
locals { read = local_file.read.id }
"#;

fn applied(engine: &str) -> Sandbox {
    let repo = root(engine, FILES);
    repo.yiac("apply --yes").exits(0);
    repo
}

fn remove(repo: &Sandbox, names: &[&str]) {
    for name in names {
        std::fs::remove_file(repo.root.join(name)).unwrap();
    }
}

#[test]
fn only_what_changes_and_what_that_reads_is_refreshed() {
    for engine in ENGINES {
        let repo = applied(engine);
        remove(&repo, &["read", "apar", "edit"]);
        repo.yiac("plan --refresh changed")
            .exits(0)
            .says("no changes")
            .says(NOTE);

        // Unrefreshed, this would be a replacement.
        repo.edit("app/main.tf", "first", "second");
        let plan = repo.yiac("plan --refresh changed").exits(0);
        plan.says("Plan: 1 to create")
            .says("2 other resources were not checked");

        let reader = "resource \"terraform_data\" \"new\" { input = local.read }";
        repo.write("app/reader.tf", reader);
        let plan = repo
            .yiac("plan --refresh changed --format markdown")
            .exits(0);
        plan.says("3 to create")
            .says("1 other resource was not checked");
        repo.yiac("plan")
            .exits(0)
            .says("Plan: 4 to create")
            .never_says(NOTE);
    }
}

#[test]
fn an_entry_is_refreshed_when_a_change_reads_it_and_not_because_its_module_has_outputs() {
    for engine in ENGINES {
        let entries = "local_file:\n  apart: {content: a}\n  read: {content: a}\n";
        let repo = app(entries);
        repo.write(
            "config.yaml",
            repo.read("config.yaml") + "engine: " + engine,
        );
        repo.yiac("apply --yes").exits(0);
        remove(&repo, &["apart", "read"]);
        repo.stack(
            APP,
            &format!("{entries}  new: {{content: !ref local_file.read.content_sha256}}"),
        );
        let plan = repo.yiac("plan --refresh changed").exits(0);
        plan.says("Plan: 2 to create")
            .says("1 other resource was")
            .never_says("local_file.apart");
    }
}

#[test]
fn the_setting_holds_for_plans_and_never_for_drift() {
    let mut repo = applied(ENGINES[0]);
    remove(&repo, &["apar"]);
    repo.write("config.yaml", repo.read("config.yaml") + "refresh: changed");
    repo.yiac("plan").exits(0).says("no changes").says(NOTE);
    repo.yiac("plan --refresh all").exits(0).says("1 to create");
    repo.yiac("drift")
        .says("local_file.all[\"apart\"]")
        .never_says(NOTE);
    repo.set("YIAC_PROVIDER_FRONT", "off");
    repo.yiac("plan")
        .exits(0)
        .says("1 to create")
        .never_says(NOTE);
}

#[test]
fn a_condition_that_fails_on_an_old_value_is_judged_again_after_a_refresh() {
    let repo = applied(ENGINES[0]);
    remove(&repo, &["apar"]);
    let condition = r#"output "a" {
  value = 1
  precondition {
    condition     = local_file.all["apart"].id == "none"
    error_message = "The file is there."
  }
}"#;
    repo.write("app/condition.tf", condition);
    repo.yiac("plan --refresh changed")
        .exits(0)
        .says("1 to create")
        .never_says(NOTE);
}
