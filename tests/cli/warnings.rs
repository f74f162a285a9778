//! The engine's warnings, failed `check` blocks and deprecations.

use serde_json::json;
use yiac_test::{Outcome, Sandbox};

use crate::{ENGINES, check, root};

const CHECKS: &str = r#"
resource "terraform_data" "job" { input = 1 }
resource "random_string" "old" {
  count  = 3
  length = 4
  number = true
}
check "redundancy" {
  assert {
    condition     = length(random_string.old) > 3
    error_message = "Ask @ops for <b>more</b> copies."
  }
}
check "made" {
  assert {
    condition     = terraform_data.job.id != ""
    error_message = "It has no ID."
  }
}
"#;

fn messages(outcome: &Outcome) -> Vec<String> {
    let warnings = outcome.stack("app")["warnings"].take();
    warnings
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", it["message"], it["subjects"]))
        .collect()
}

#[test]
fn each_warning_shows_once_in_plan_apply_and_drift_though_nothing_changes() {
    for engine in ENGINES {
        let repo = root(engine, CHECKS);
        let lasting = [
            r#""Check block assertion failed" ["check.redundancy"]"#,
            r#""Attribute Deprecated" ["random_string.old"]"#,
        ];
        let undecided = r#""Check block assertion known after apply" ["check.made"]"#;
        assert_eq!(
            messages(&repo.yiac("plan --format json").exits(0)),
            [lasting[0], undecided, lasting[1]]
        );
        assert_eq!(
            messages(&repo.yiac("apply --yes --format json").exits(0)),
            lasting
        );
        let unchanged = repo.yiac("plan").exits(0).says("Plan: no changes");
        unchanged
            .says("warning: Check block assertion failed (`check.redundancy`)  app/main.tf:10")
            .says("Ask @ops");
        repo.yiac("drift --format markdown")
            .exits(0)
            .says("2 warnings from the engine, 1 from <code>check</code>");
    }
}

#[test]
fn the_comment_folds_a_warning_of_many_stacks_into_one_item() {
    let repo = Sandbox::local();
    for stack in ["lab/dev/a", "lab/dev/b"] {
        repo.stack(
            stack,
            "resource.random_string:\n  one: {length: 4, number: true}\n  two: {length: 4, number: true}",
        );
    }
    let comment = repo
        .yiac("plan --format markdown")
        .exits(0)
        .says("<details><summary>⚠️ 1 warning from the engine<");
    assert_eq!(
        comment.stdout.matches("Attribute Deprecated").count(),
        1,
        "{comment}"
    );
    comment.says(
        "- In `lab/dev/a`, `lab/dev/b`: Attribute Deprecated (`resource.random_string.one`, `resource.random_string.two`)",
    );
}

#[test]
fn a_warning_hides_a_secret_that_the_apply_made() {
    let code = r#"
resource "random_password" "db" {
  length  = 20
  special = false
}
check "strength" {
  assert {
    condition     = length(random_password.db.result) > 30
    error_message = "Too short: ${nonsensitive(random_password.db.result)}."
  }
}"#;
    let repo = root(ENGINES[0], code);
    for command in ["apply --yes", "plan", "drift --format markdown"] {
        repo.yiac(command).exits(0).says("Too short: (sensitive).");
    }
}

#[test]
fn check_shows_the_failed_checks_of_a_plan_file() {
    let repo = root(ENGINES[0], CHECKS);
    let tofu = |args: &str| {
        Outcome::of(repo.command("tofu").arg("-chdir=app").args(args.split(' '))).exits(0)
    };
    tofu("init");
    tofu("plan -out=saved");
    let checked = check(&repo, &tofu("show -json saved").json(), "--format json").exits(0);
    let warning = json!({
        "message": "A check failed", "detail": "Ask @ops for <b>more</b> copies.",
        "subjects": ["check.redundancy"], "place": null, "is_check": true,
    });
    assert_eq!(checked.stack("plan.json")["warnings"], json!([warning]));
    repo.yiac("check plan.json --format markdown")
        .says("  ```text\n  Ask @ops for <b>more</b> copies.\n  ```");
}
