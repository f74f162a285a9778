//! A change to the state alone is shown, counted and applied, and no stack has one without a reason.

use serde_json::json;

use crate::{APP, ENGINES, app, root};

fn pets(user: &str) -> String {
    let last = "last: {prefix: !ref resource.random_pet.user.id}";
    format!("resource.random_pet:\n  base: {{length: 1}}\n  user: {{length: 1{user}}}\n  {last}\n")
}

#[test]
fn a_new_order_is_a_change_until_it_is_applied() {
    for engine in ENGINES {
        let repo = app(&pets(""));
        repo.edit("config.yaml", "\n", &format!("\nengine: {engine}\n"))
            .yiac("apply --yes")
            .exits(0);
        let digest = || repo.yiac("plan --format json").exits(0).stack(APP)["digest"].take();
        let unchanged = digest();

        repo.stack(APP, &pets(", depends_on: [resource.random_pet.base]"));
        assert_ne!(digest(), unchanged);
        repo.yiac("drift").exits(0).says("1 stack clean");
        let applied = repo
            .yiac("apply --yes")
            .exits(0)
            .says("Apply: 1 updated in state alone");
        applied
            .says("update the state of resource.random_pet.user")
            .says("+ depends_on = \"resource.random_pet.base\"");
        let state: serde_json::Value = repo
            .read("../state/lab/lab/dev/app/terraform.tfstate")
            .parse()
            .unwrap();
        assert_eq!(
            state["resources"][2]["instances"][0]["dependencies"],
            json!(["random_pet.base"])
        );
        assert_eq!(digest(), unchanged);

        repo.stack(APP, &pets(", lifecycle: {create_before_destroy: true}"));
        let planned = repo
            .yiac("plan --format markdown")
            .exits(0)
            .says("Plan: 1 to update in state alone");
        planned
            .says("- depends_on = \"resource.random_pet.base\"")
            .says("+ create_before_destroy = true");
    }
}

#[test]
fn modules_lookups_imports_renames_and_updates_leave_no_such_change() {
    let code = r#"
resource "local_file" "note" {
  filename = "note.txt"
  content  = "a"
}
data "local_file" "note" { filename = local_file.note.filename }
module "part" {
  for_each   = toset(["a]\"b", "c"])
  source     = "./part"
  text       = data.local_file.note.content
  depends_on = [random_id.old]
}
module "alone" {
  source = "./part"
  text   = "a"
}
import {
  to = random_id.old
  id = "p-9hUg"
}
resource "random_id" "old" {
  byte_length = 4
  depends_on  = [local_file.note]
}
resource "terraform_data" "last" {
  input = module.part
  lifecycle { create_before_destroy = true }
}"#;
    let part = r#"
variable "text" {}
resource "terraform_data" "none" { count = 0 }
resource "terraform_data" "optional" {
  count = 0
  input = terraform_data.this.id
  lifecycle { create_before_destroy = true }
}
resource "terraform_data" "spare" { input = 1 }
resource "terraform_data" "this" { input = [var.text, terraform_data.none] }
output "id" { value = terraform_data.this.id }"#;
    for engine in ENGINES {
        let repo = root(engine, code);
        repo.write("app/part/main.tf", part)
            .yiac("apply --yes")
            .exits(0)
            .never_says("in state alone");
        repo.yiac("plan").exits(0).says("Plan: no changes");
        repo.edit("app/main.tf", "random_id.old", "random_id.new")
            .edit("app/main.tf", "\"old\"", "\"new\"");
        repo.write(
            "app/moved.tf",
            "moved {\n from = random_id.old\n to = random_id.new\n}",
        );
        repo.yiac("apply --yes")
            .exits(0)
            .says("Apply: 1 moved")
            .never_says("in state alone");
        // An update drops the `create_before_destroy` that a resource inherits, and the next plan would put it back.
        repo.edit("app/part/main.tf", "[var.text,", "[2, var.text,")
            .yiac("apply --yes")
            .exits(0);
        repo.yiac("plan").exits(0).says("Plan: no changes");
        repo.edit(
            "app/part/main.tf",
            "{ input = 1 }",
            "{\n input = 1\n lifecycle { create_before_destroy = true }\n}",
        );
        repo.yiac("plan")
            .exits(0)
            .says("Plan: 1 to update in state alone")
            .says("module.alone.terraform_data.spare");
    }
}
