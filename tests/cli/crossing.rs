//! Values that cross from one stack to another.

use serde_json::Value;
use yiac_test::Sandbox;

use crate::{APP, app};

const UP: &str = "lab/dev/up";

fn attribute(repo: &Sandbox, stack: &str, kind: &str, name: &str) -> String {
    let state: Value =
        serde_json::from_str(&repo.read(format!("../state/lab/{stack}/terraform.tfstate")))
            .unwrap();
    let resource = state["resources"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["type"] == kind)
        .unwrap();
    resource["instances"][0]["attributes"][name]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn a_computed_copy_of_a_secret_stays_hidden_two_stacks_on() {
    let repo = app(
        "local_file: {copy: {content: !ref up:db.main.handle}}\nresource.terraform_data: {a: {input: !ref up:db.main.handle}}",
    );
    let module = "\
resource \"random_password\" \"p\" { length = 20 }
resource \"random_pet\" \"this\" { prefix = random_password.p.result }
output \"handle\" { value = random_pet.this.id }";
    repo.write("modules/db/main.tf", module)
        .stack(UP, "db: {main: {}}");
    repo.stack(
        "lab/dev/last",
        "resource.terraform_data: {a: {input: !ref app:resource.terraform_data.a.output}}",
    );
    let applied = repo.yiac("apply --yes").exits(0);
    let password = attribute(&repo, UP, "random_password", "result");
    assert!(repo.read("copy").starts_with(&password));
    // What JSON leaves of it as it is.
    let part = password
        .split(['<', '>', '&'])
        .max_by_key(|part| part.len())
        .unwrap();
    applied.never_says(part);
    for command in ["output", "plan --destroy", "plan --destroy lab/dev/last"] {
        repo.yiac(command)
            .exits(0)
            .says("(sensitive)")
            .never_says(part);
    }
    repo.yiac("plan").exits(0).says("Plan: no changes");
}

#[test]
fn only_what_is_secret_in_its_own_stack_arrives_as_sensitive() {
    let repo = app("\
resource.terraform_data:
  mode: {input: !ref up:resource.local_file.password.file_permission}
  host: {input: !ref up:resource.terraform_data.db.input.host}
  word: {input: !ref up:resource.terraform_data.db.input.word}
  made: {input: !ref up:resource.random_password.a.result}
  read: {input: !ref up:data.local_sensitive_file.a.content}
  stored: {input: !ref up:resource.random_pet.a.id}
  plain: {input: !ref up:resource.terraform_data.plain.id}
");
    let upstream = "\
resource.local_file: {password: {filename: out, content: x, file_permission: '0640'}}
resource.terraform_data: {db: {input: {host: db.internal, word: !secret WORD}}, plain: {}}
resource.random_password: {a: {length: 12, special: false}}
resource.random_pet: {a: {}}
data.local_sensitive_file: {a: {filename: ../../../../../held}}
resource.local_sensitive_file:
  id: {filename: id, content: !ref resource.terraform_data.plain.id}
  pet: {filename: pet, content: !ref resource.random_pet.a.id}
";
    repo.stack(UP, upstream)
        .write(".env", "WORD=open-sesame")
        .write("held", "held-sesame");
    repo.yiac(&format!("apply --yes {UP}"))
        .exits(0)
        .never_says("sesame");
    let made = ["random_password", "random_pet"].map(|kind| {
        attribute(
            &repo,
            UP,
            kind,
            if kind == "random_pet" { "id" } else { "result" },
        )
    });
    for command in ["plan", "output"] {
        let outcome = repo
            .yiac(command)
            .exits(0)
            .says("\"0640\"")
            .never_says("sesame")
            .never_says(&made[0])
            .never_says(&made[1]);
        if command == "plan" {
            assert_eq!(
                outcome
                    .says("\"db.internal\"")
                    .stdout
                    .matches("input = (sensitive)")
                    .count(),
                4
            );
        }
    }
}

#[test]
fn a_new_reference_to_what_exists_is_planned_in_full() {
    let repo = app("resource.terraform_data: {a: {input: x}, orders: {}}");
    repo.stack(UP, "resource.random_pet: {name: {length: 2}}")
        .yiac("apply --yes")
        .exits(0);
    let name = attribute(&repo, UP, "random_pet", "id");
    repo.stack(
        APP,
        "resource.terraform_data: {a: {input: !ref up:resource.random_pet.name.id}}",
    );
    let planned = repo
        .yiac("plan --format json")
        .exits(0)
        .says(&name)
        .says("resource.terraform_data.orders")
        .stack(APP);
    assert_eq!(planned["status"], "changes");

    // The value that was borrowed is about to change.
    repo.stack(UP, "resource.random_pet: {name: {length: 3}}");
    assert_eq!(
        repo.yiac("plan --format json")
            .exits(0)
            .says("terraform_data.orders")
            .stack(APP)["status"],
        "waiting"
    );

    repo.stack(UP, "resource.random_pet: {name: {length: 2}}");
    assert_eq!(
        repo.yiac("apply --yes --format json").exits(0).stack(APP)["digest"],
        planned["digest"]
    );
}

#[test]
fn the_reader_of_a_renamed_entry_is_planned_in_full() {
    let stacks = |repo: &Sandbox, name: &str, moved: &str, note: &str| {
        repo.stack(UP, &format!("resource.random_pet: {{{name}: {{{moved}}}}}\nlocal_file: {{{name}: {{content: x, filename: f, {moved}}}}}"));
        let reads =
            format!("!ref up:resource.random_pet.{name}.id, !ref up:local_file.{name}.filename");
        repo.stack(
            APP,
            &format!("resource.terraform_data: {{a: {{input: [{reads}]}}, b: {{input: {note}}}}}"),
        );
    };
    let repo = Sandbox::local();
    stacks(&repo, "old", "", "one");
    repo.yiac("apply --yes").exits(0);
    stacks(&repo, "new", "moved_from: old", "two");
    let planned = repo.yiac("plan --format json").exits(0).stack(APP);
    assert_eq!(
        (&planned["status"], &planned["counts"]["update"]),
        (&"changes".into(), &1.into()),
        "{planned}"
    );
}

#[test]
fn a_stack_that_waits_for_a_new_value_still_shows_its_other_changes() {
    let repo = app("resource.terraform_data: {a: {input: x}, rule: {input: narrow}, orders: {}}");
    repo.yiac("apply --yes").exits(0);
    repo.stack(UP, "resource.random_pet: {name: {}}");
    repo.stack(APP, "resource.terraform_data: {a: {input: !ref up:resource.random_pet.name.id}, rule: {input: wide}}");
    let comment = repo
        .yiac("plan --format markdown")
        .exits(0)
        .says("⏳ waiting")
        .says("+ input = \"wide\"");
    comment
        .says("**delete** `resource.terraform_data.orders`")
        .says("+ input = (known after apply)");
    assert_eq!(
        repo.yiac(&format!("apply --yes {APP} --format json"))
            .stack(APP)["status"],
        "waiting"
    );
    assert!(
        repo.read(format!("../state/lab/{APP}/terraform.tfstate"))
            .contains("orders")
    );
}

#[test]
fn a_sensitive_output_stays_hidden_in_a_root_that_reads_it_through_its_own_remote_state() {
    let repo = Sandbox::empty();
    let backend = |name: &str| {
        format!(
            "terraform {{\n backend \"local\" {{ path = {:?} }}\n}}\n",
            repo.beside(name)
        )
    };
    let outputs = "output \"db\" {\n value = \"open-${\"sesame\"}\"\n sensitive = true\n}\noutput \"host\" { value = \"db.internal\" }";
    let reader = "\
data \"terraform_remote_state\" \"a\" {
  backend = \"local\"
  config  = { path = \"../../a.tfstate\" }
}
locals { read = data.terraform_remote_state.a.outputs }
resource \"terraform_data\" \"x\" { input = \"connect ${local.read.host} ${local.read.db}\" }
output \"passed\" { value = local.read.db }";
    repo.write(
        "config.yaml",
        "stacks: [{path: a, environment: dev}, {path: b, environment: dev}]",
    );
    repo.write("a/main.tf", backend("a.tfstate") + outputs)
        .write("b/main.tf", backend("b.tfstate") + reader);
    repo.yiac("apply --yes a").exits(0);
    repo.yiac("apply --yes b")
        .exits(0)
        .says("connect db.internal (sensitive)")
        .never_says("sesame");
    repo.yiac("output b")
        .exits(0)
        .says("passed = \"(sensitive)\"");
}
