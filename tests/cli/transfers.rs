//! Moves between stacks.

use std::fs;

use yiac_test::{Outcome, Sandbox, binary, files};

use crate::local_aws::{by_hand, on_aws};
use crate::{APP, app, attributes};

const DB: &str = "lab/dev/db";
const PASSWORD: &str = "resource.random_password: {db: {length: 24}}\n";
const MOVED_PASSWORD: &str = "resource.random_password: {main: {length: 24, moved_from: 'app:resource.random_password.db'}}\n";
const MODULE: &str = r#"
variable "name" { type = string }
resource "terraform_data" "this" { input = var.name }
resource "terraform_data" "replica" {
  for_each = toset(["a", "b"])
  input    = terraform_data.this.id
}
output "id" { value = terraform_data.this.id }
"#;

/// The text of a stack's local state, which is empty if it has none.
fn state(repo: &Sandbox, stack: &str) -> String {
    let path = repo.beside(&format!("state/lab/{stack}/terraform.tfstate"));
    fs::read_to_string(path).unwrap_or_default()
}

fn password(repo: &Sandbox, stack: &str, name: &str) -> String {
    let result = &attributes(repo, stack, name)["result"];
    result.as_str().unwrap().to_owned()
}

/// Whether the state has the password, which JSON may spell with escapes, by its hash.
fn holds(repo: &Sandbox, stack: &str, hash: &str) -> bool {
    state(repo, stack).contains(hash)
}

#[test]
fn a_module_and_a_password_move_and_come_back_while_their_readers_see_no_change() {
    let user = |stack: &str, label: &str| {
        format!(
            "resource.terraform_data:
  user: {{input: !ref '{stack}resource.random_password.{label}.result', triggers_replace: !ref '{stack}store.one.id'}}\n"
        )
    };
    let reader = |stack: &str| {
        format!(
            "resource.terraform_data: {{seen: {{triggers_replace: !ref '{stack}:store.one.id'}}}}"
        )
    };
    let repo = app(&format!(
        "{PASSWORD}store: {{one: {{}}}}\n{}",
        user("", "db")
    ));
    repo.write("modules/store/main.tf", MODULE)
        .stack("lab/dev/reader", &reader("app"));
    repo.yiac("apply --yes").exits(0).says("6 created");
    let (secret, before) = (password(&repo, APP, "db"), state(&repo, APP));

    repo.stack(APP, &user("db:", "main"))
        .stack("lab/dev/reader", &reader("db"))
        .stack(
            DB,
            "resource.random_password: {main: {length: 24}}\nstore: {one: {}}",
        );
    repo.yiac("plan")
        .says("If that is a move, give the new entry `moved_from: lab/dev/app:store.one`");

    repo.stack(
        DB,
        &format!("{MOVED_PASSWORD}store: {{one: {{moved_from: 'app:store.one'}}}}"),
    );
    repo.yiac("plan")
        .exits(0)
        .says("Plan: 4 to move\n")
        .says("moved from lab/dev/app:random_password.db")
        .says("Handed over to `lab/dev/db`, and not destroyed: `resource.random_password.db`, `store.one`.")
        .never_says("delete")
        .never_says(&secret);
    repo.yiac("drift lab/dev/app").exits(0).never_says("delete");
    for command in [
        "destroy --yes lab/dev/app",
        "run lab/dev/app -- apply -auto-approve",
        "run lab/dev/db -- apply -auto-approve",
    ] {
        repo.yiac(command).exits(3).says("is not finished");
    }
    assert_eq!(
        (state(&repo, APP), state(&repo, DB)),
        (before, String::new())
    );

    repo.yiac("apply --yes")
        .exits(0)
        .says("Apply: 4 moved\n")
        .never_says(&secret);
    assert_eq!(password(&repo, DB, "main"), secret);
    assert!(!state(&repo, APP).contains("\"replica\""));
    repo.yiac("plan").exits(0).says("Plan: no changes");

    // On the way back, the destination reads the source, which therefore applies first.
    let back = "resource.random_password: {db: {length: 24, moved_from: 'db:resource.random_password.main'}}\n";
    let user = user("", "db").replace("store", "db:store");
    repo.stack(APP, &format!("{back}{user}"))
        .stack(DB, "store: {one: {}}\nresource.terraform_data: {more: {}}");
    repo.yiac("apply --yes")
        .exits(0)
        .says("Apply: 1 created, 1 moved\n")
        .never_says(&secret);
    assert_eq!(password(&repo, APP, "db"), secret);
}

/// Kills `yiac` once the engine has written as many states as the file `writes` has lines.
const CRASH: &str = r#"
if [ "${6##*/}" = adopted.tfstate ] && [ -s "$HOME/writes" ]; then
  "$real" "$@" || exit
  sed -i 1d "$HOME/writes"
  [ -s "$HOME/writes" ] || kill -9 $PPID
  exit 0
fi"#;

#[test]
fn a_crash_after_any_write_loses_nothing_and_the_next_apply_finishes() {
    let mut repo = app(PASSWORD);
    repo.wrap("tofu", CRASH);
    repo.yiac("apply --yes").exits(0);
    let (secret, before) = (password(&repo, APP, "db"), state(&repo, APP));
    let hash = attributes(&repo, APP, "db")["bcrypt_hash"].to_string();

    for (writes, holders) in [(1, [true, false]), (2, [true, true]), (3, [false, true])] {
        fs::remove_dir_all(repo.beside("state")).unwrap();
        repo.write(&format!("../state/lab/{APP}/terraform.tfstate"), &before)
            .write("../home/writes", "write\n".repeat(writes))
            .stack(APP, "")
            .stack(DB, MOVED_PASSWORD);
        Outcome::of(repo.command(binary()).args(["apply", "--yes"])).exits(-1);
        fs::remove_dir_all(repo.beside("tmp")).unwrap();
        fs::create_dir(repo.beside("tmp")).unwrap();
        assert_eq!([APP, DB].map(|it| holds(&repo, it, &hash)), holders);

        // Neither stack destroys the password if `moved_from` is lost, or the whole change is reverted.
        repo.stack(DB, "");
        let lost = repo.yiac("apply --yes").exits(3).says("is not finished");
        lost.never_says("deleted");
        repo.stack(APP, PASSWORD);
        repo.yiac("apply --yes").exits(3).never_says("1 created");
        assert_eq!([APP, DB].map(|it| holds(&repo, it, &hash)), holders);

        repo.stack(APP, "").stack(DB, MOVED_PASSWORD);
        repo.yiac("apply --yes").exits(0).says("Apply: 1 moved\n");
        assert_eq!(password(&repo, DB, "main"), secret);
        assert!(!holds(&repo, APP, &hash) && !state(&repo, DB).contains("yiac-from"));
    }
}

/// Changes a state, once, between `yiac`'s reading it and writing it.
const MEDDLE: &str = r#"
if [ "${6##*/}" = adopted.tfstate ] && rm "$HOME/meddle" 2>/dev/null; then
  "$real" "$1" taint terraform_data.stays >/dev/null
fi"#;

#[test]
fn a_source_that_applies_alone_destroys_nothing_and_overwrites_no_other_write() {
    let stays = "resource.terraform_data: {stays: {}}";
    let mut repo = app(&format!("{PASSWORD}{stays}"));
    repo.wrap("tofu", MEDDLE);
    repo.yiac("apply --yes").exits(0);
    let secret = password(&repo, APP, "db");
    repo.stack(APP, stays)
        .stack(DB, &MOVED_PASSWORD.replace("password.db", "password.bd"));
    for command in ["plan lab/dev/db", "apply --yes lab/dev/app"] {
        repo.yiac(command)
            .exits(3)
            .says("while `lab/dev/app:resource.random_password.db` is no longer declared");
    }
    repo.stack(DB, &MOVED_PASSWORD.replace("app:", "ap:"))
        .yiac("apply --yes lab/dev/app")
        .exits(3)
        .says("may hide a `moved_from`");

    repo.stack(DB, MOVED_PASSWORD).write("../home/meddle", "");
    repo.yiac("apply --yes lab/dev/db")
        .exits(1)
        .says("No object is lost")
        .never_says(&secret);
    repo.yiac("apply --yes lab/dev/app")
        .exits(0)
        .says("Apply: 1 replaced\n");
    repo.yiac("apply --yes lab/dev/db")
        .exits(0)
        .says("Apply: 1 moved\n");
    assert_eq!(password(&repo, DB, "main"), secret);
}

#[test]
fn a_freeze_or_a_gate_on_either_stack_holds_the_move_back() {
    let repo = app(PASSWORD);
    repo.yiac("apply --yes").exits(0);
    let before = state(&repo, APP);
    repo.stack(APP, "resource.terraform_data: {new: {}}")
        .stack(DB, MOVED_PASSWORD);
    let refused = |command: &str, why: &str| {
        repo.yiac(&format!("apply --yes {command}"))
            .exits(3)
            .says(why);
        assert_eq!([state(&repo, APP), state(&repo, DB)], [&before, ""]);
    };
    refused(
        "lab/dev/app --entry resource.terraform_data.new",
        "Apply the move first",
    );

    repo.settings(DB, "opa_enabled: false");
    refused("lab/dev/db", "has looser gates (Switches off `opa`)");

    repo.settings(DB, "").settings(
        APP,
        "freezes: [{from: 2000-01-01, until: 2999-01-01, reason: audit}]",
    );
    refused("lab/dev/db", "lab/dev/app is frozen");
    let base = repo.commit();
    repo.settings(APP, "")
        .stack(APP, "")
        .yiac(&format!("plan --base {base}"))
        .exits(3)
        .says("this lifts a freeze that is in force")
        .says("This moves objects to or from `lab/dev/app`, which is blocked.");

    let rule = r#"package main
deny contains "no passwords here" if input.resource_changes[_].name == "main""#;
    repo.stack(APP, "resource.terraform_data: {new: {}}")
        .write("policies/own.rego", rule);
    refused("lab/dev/app", "the plan of `lab/dev/db` is blocked");
}

#[test]
fn an_encrypted_state_gives_its_secrets_only_to_another() {
    let mut repo = Sandbox::local();
    let keys = r#"
key_provider "pbkdf2" "a" { passphrase = "correct-horse-battery-staple" }
method "aes_gcm" "a" { keys = key_provider.pbkdf2.a }
state { method = method.aes_gcm.a }
"#;
    let code = format!("terraform {{\n encryption {{{keys}}}\n}}\n");
    let config = "stacks: [{path: legacy, environment: lab/dev}]\n";
    repo.write("config.yaml", repo.read("config.yaml") + config)
        .write(
            "legacy/main.tf",
            format!("{code}resource \"terraform_data\" \"a\" {{ input = \"kept\" }}"),
        );
    repo.yiac("apply --yes").exits(0);
    let entry =
        "resource.terraform_data: {a: {input: kept, moved_from: 'legacy:terraform_data.a'}}";
    repo.write("legacy/main.tf", code).stack(DB, entry);
    repo.yiac("plan lab/dev/db")
        .exits(3)
        .says("does not encrypt its state");

    repo.set("TF_ENCRYPTION", keys);
    repo.yiac("apply --yes lab/dev/db")
        .exits(0)
        .says("Apply: 1 moved\n");
    let state = state(&repo, DB);
    assert!(state.contains("encrypted_data") && !state.contains("kept"));
}

#[test]
fn another_account_a_held_lock_and_an_object_that_is_not_found_each_stop_the_move() {
    let (repo, aws) = on_aws();
    let config = "
backend: {type: s3, key: k, bucket: acme-state, region: eu-west-1, use_path_style: true}
aws_accounts: {main: {id: 123456789012, region: eu-west-1}, far: {id: 210987654321, region: eu-west-1}}
default_aws_account: main";
    let user = |more: &str| format!("resource.aws_iam_user: {{a: {{name: a{more}}}}}");
    let moved = ", moved_from: 'app:resource.aws_iam_user.a'";
    repo.write("config.yaml", config).stack(APP, &user(""));
    repo.yiac("apply --yes").exits(0);

    repo.stack(APP, "")
        .stack(DB, &user(&format!("{moved}, account: far")));
    repo.yiac("plan")
        .exits(3)
        .says("is in the account `main`, and cannot move to an entry of the account `far`")
        .says("under `forget`");

    let lock = r#"{"ID": "other-1", "Who": "runner@host", "Created": "2027-01-01T00:00:00Z"}"#;
    aws.put("/acme-state/k/lab/dev/app/terraform.tfstate.tflock", lock);
    repo.stack(DB, &user(moved))
        .yiac("apply --yes lab/dev/db")
        .exits(3)
        .says("runner@host holds the lock on the state of `lab/dev/app`");

    by_hand(&repo, "iam.delete_user(UserName='a')");
    repo.yiac("plan lab/dev/db")
        .exits(3)
        .says("this stack's provider does not find it");
}

#[test]
fn a_root_module_and_a_terragrunt_unit_give_up_resources_and_keep_the_rest() {
    let repo = Sandbox::local();
    let config = "stacks:
  - {path: legacy, environment: lab/dev, engine: {name: terraform}}
  - {path: unit, environment: lab/dev, kind: terragrunt}
";
    let unit = format!(
        r#"remote_state {{
  backend  = "local"
  generate = {{ path = "backend.tf", if_exists = "overwrite" }}
  config   = {{ path = "{}" }}
}}"#,
        repo.beside("unit.tfstate").display()
    );
    let call = "module \"data\" {\n source = \"../modules/store\"\n name = \"one\"\n}\n";
    let password_code = "resource \"random_password\" \"db\" { length = 24 }\n";
    let stays = "resource \"terraform_data\" \"stays\" { input = \"here\" }\n";
    repo.write("config.yaml", repo.read("config.yaml") + config)
        .write("modules/store/main.tf", MODULE)
        .write("legacy/main.tf", format!("{call}{password_code}{stays}"))
        .write("unit/terragrunt.hcl", unit)
        .write(
            "unit/main.tf",
            r#"resource "terraform_data" "a" { for_each = toset(["x", "y"]) }"#,
        );
    repo.yiac("apply --yes").exits(0).says("7 created");

    let entries = "
resource.random_password: {db: {length: 24, moved_from: 'legacy:random_password.db'}}
store: {one: {moved_from: 'legacy:module.data'}}
resource.terraform_data: {second: {moved_from: 'unit:terraform_data.a[\"y\"]'}}";
    repo.stack(DB, entries)
        .yiac("validate")
        .exits(2)
        .says("`random_password.db` is still declared in `legacy`");
    repo.write("legacy/main.tf", stays.replace("here", "there"))
        .yiac("plan unit")
        .exits(3)
        .says("`unit:terraform_data.a[\"y\"]` moves to `lab/dev/db`, but is still declared");

    repo.edit("unit/main.tf", r#", "y""#, "");
    repo.yiac("apply --yes")
        .exits(0)
        .says("Apply: 1 updated, 5 moved\n");
    repo.yiac("plan").exits(0).says("Plan: no changes");
    let left = repo.read("legacy/terraform.tfstate");
    assert!(left.contains("stays") && !left.contains("random_password"));
    assert_eq!(files(&repo.root.join("unit")).len(), 2);
}

#[test]
fn one_that_a_single_job_cannot_make_safely_is_refused() {
    let repo = app("");
    repo.stack(DB, MOVED_PASSWORD).yiac("validate").exits(0);
    for (setting, message) in [
        ("github_environment: other", "another GitHub environment"),
        ("runner: private", "another runner"),
        ("approval: none", "another `approval` setting"),
    ] {
        repo.settings(DB, setting)
            .yiac("validate")
            .exits(2)
            .says(message)
            .says("under `forget`");
    }
    repo.settings(DB, "");
    for (stack, yaml, message) in [
        (APP, PASSWORD, "is still declared in `lab/dev/app`"),
        ("lab/dev/third", MOVED_PASSWORD, "cannot move to two places"),
        (
            "lab/dev/third",
            &MOVED_PASSWORD.replace("app:", "ap:"),
            "there is no stack `ap`",
        ),
        (
            "lab/dev/third",
            "resource.random_id: {a: {byte_length: 2, moved_from: 'app:random_pet.a'}}",
            "a `random_pet` cannot become a `random_id`",
        ),
    ] {
        let outcome = repo.stack(stack, yaml).yiac("validate").exits(2);
        outcome.says(message).says("Found 1 error");
        repo.stack(stack, "");
    }
}

#[test]
fn a_new_moved_from_affects_its_source_in_another_environment() {
    let repo = app("");
    let (other, entry) = (
        "lab/test/db",
        MOVED_PASSWORD.replace("app:", "lab/dev/app:"),
    );
    repo.settings(other, "github_environment: lab-dev");
    for (then, now) in [(PASSWORD, entry.as_str()), (&entry, PASSWORD)] {
        let base = repo.stack(other, then).commit();
        repo.stack(other, now)
            .yiac(&format!("list --changed-since {base}"))
            .exits(0)
            .says(APP);
    }
}
