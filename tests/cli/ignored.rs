//! `lifecycle: {ignore_changes}` on a module's entry.

use yiac_test::Sandbox;

use crate::{APP, ENGINES};

const SERVICE: &str = r#"
variable "image" { type = string }
variable "cpu" { type = number }
variable "owner" { type = string }
resource "terraform_data" "this" {
  input = { image = var.image, cpu = var.cpu, owner = var.owner }
  lifecycle {
    ignore_changes = [
      # The module's own choice.
      input.owner,
    ]
  }
}
resource "terraform_data" "task" { input = jsonencode({ cpu = var.cpu, port = 80 }) }
"#;

fn services(engine: &str) -> Sandbox {
    let repo = Sandbox::empty();
    repo.write(
        "config.yaml",
        format!("backend: {{type: local, key: lab}}\nengine: {engine}"),
    )
    .write("modules/service/main.tf", SERVICE);
    repo
}

#[test]
fn an_entry_ignores_what_it_names_and_its_neighbours_do_not() {
    let entries = |values: &str| {
        format!(
            "service:
  by-input: {{{values}, lifecycle: {{ignore_changes: [image]}}}}
  by-attribute: {{{values}, lifecycle: {{ignore_changes: [input]}}}}
  by-resource: {{{values}, lifecycle: {{ignore_changes: {{terraform_data.task: [input]}}}}}}
  everything: {{{values}, lifecycle: {{ignore_changes: all}}}}
  nothing: {{{values}}}"
        )
    };
    for engine in ENGINES {
        let repo = services(engine);
        repo.stack(APP, &entries("image: v1, cpu: 1, owner: a"))
            .yiac("apply --yes")
            .exits(0);
        repo.stack(APP, &entries("image: v2, cpu: 2, owner: b"));
        let changes = repo.yiac("plan --format json").exits(0).stack(APP)["changes"].take();
        let mut changed = Vec::new();
        for change in changes.as_array().unwrap() {
            let paths = change["attributes"].as_array().unwrap().iter();
            let paths =
                paths.filter_map(|it| it["path"].as_str().filter(|it| it.starts_with("input")));
            changed.push(format!(
                "{} {}",
                change["address"].as_str().unwrap(),
                Vec::from_iter(paths).join(" ")
            ));
        }
        changed.sort();
        assert_eq!(
            changed,
            [
                "module.service__by-attribute.terraform_data.task input",
                "module.service__by-input.terraform_data.task input",
                "module.service__by-input.terraform_data.this input.cpu",
                "module.service__by-resource.terraform_data.this input.cpu input.image",
                "module.service__nothing.terraform_data.task input",
                "module.service__nothing.terraform_data.this input.cpu input.image",
            ]
        );
    }
}

#[test]
fn what_cannot_be_ignored_is_refused() {
    let repo = services(ENGINES[0]);
    for (lifecycle, command, message) in [
        (
            "{ignore_changes: [cpu]}",
            "validate",
            "mixes `cpu` with other values",
        ),
        (
            "{ignore_changes: {terraform_data.tsak: [input]}}",
            "validate",
            "did you mean `terraform_data.task`?",
        ),
        (
            "{ignore_changes: ['input[*]']}",
            "validate",
            "this is not an attribute",
        ),
        (
            "{prevent_destroy: true}",
            "validate",
            "takes only `ignore_changes`",
        ),
        ("{ignore_changes: [imgae]}", "plan", "resources.yaml:1"),
    ] {
        repo.stack(
            APP,
            &format!("service: {{a: {{image: a, cpu: 1, owner: a, lifecycle: {lifecycle}}}}}"),
        );
        assert_ne!(repo.yiac(command).says(message).code, 0);
    }
}

#[test]
fn one_key_of_a_map_is_ignored_alone() {
    let module = "variable \"image\" {}\nvariable \"cpu\" {}\n\
        resource \"random_pet\" \"this\" { keepers = { image = var.image, cpu = var.cpu } }";
    let repo = Sandbox::local();
    let write = |image: &str, cpu: &str| {
        let values = format!("image: {image}, cpu: {cpu}");
        repo.stack(APP, &format!(
            "pet: {{a: {{{values}, lifecycle: {{ignore_changes: [image]}}}}}}
resource.random_pet: {{b: {{keepers: {{{values}}}, lifecycle: {{ignore_changes: ['keepers[\"image\"]']}}}}}}"
        ))
    };
    write("v1", "1")
        .write("modules/pet/main.tf", module)
        .yiac("apply --yes")
        .exits(0);
    write("v2", "1")
        .yiac("plan")
        .exits(0)
        .says("Plan: no changes");
    write("v2", "2")
        .yiac("plan")
        .exits(0)
        .says("Plan: 2 to replace");
}
