//! A change that several stacks have in common is shown once.

use yiac_test::Sandbox;

#[test]
fn only_changes_that_are_equal_in_full_are_merged() {
    let repo = Sandbox::local();
    let write = |image: &str, size: &dyn Fn(&str) -> u8| {
        for name in ["dev", "qa", "staging"] {
            let yaml = format!(
                "resource.terraform_data:\n  web: {{input: {image}}}\n  db: {{input: {}}}\n  login: {{input: !join [{image}, !secret WORD]}}",
                size(name)
            );
            repo.stack(&format!("lab/{name}/app"), &yaml);
        }
    };
    write("v1", &|name| if name == "dev" { 1 } else { 2 });
    repo.write(".env", "WORD=open-sesame")
        .yiac("apply --yes")
        .exits(0);
    write("v2", &|_| 3);
    insta::assert_snapshot!(repo.yiac("plan --format markdown").exits(0).stdout);
}

#[test]
fn a_change_from_a_blueprint_leads_to_its_line_and_to_each_environments_input() {
    let repo = Sandbox::local();
    repo.write(
        "blueprints/web/blueprint.yaml",
        "inputs: {size: {type: number}, image: {type: string}}",
    )
    .write(
        "blueprints/web/resources.yaml",
        "resource.terraform_data:\n  db: {input: !var image, triggers_replace: !var size}",
    );
    let write = |size: u8| {
        for name in ["lab/dev", "lab/qa"] {
            repo.settings(
                name,
                &format!("vars: {{image: v1}}\nuse:\n  web: {{with: {{size: {size}}}}}"),
            );
        }
    };
    write(1);
    repo.yiac("apply --yes").exits(0);
    write(2);
    insta::assert_snapshot!(repo.yiac("plan --format markdown").exits(0).stdout);
    repo.edit(
        "blueprints/web/resources.yaml",
        "!var image",
        "!fn {tonumber: [!var image]}",
    )
    .yiac("plan lab/dev --format markdown")
    .exits(1)
    .says("(`resources.yaml:2`; `image` at `lab/dev/common_vars.yaml:1`)");
    repo.edit(
        "blueprints/web/resources.yaml",
        "!fn {tonumber: [!var image]}",
        "!path {a: !var image}",
    )
    .yiac("plan lab/dev --format markdown")
    .exits(2)
    .says("(`resources.yaml:2`; `use` at `lab/dev/common_vars.yaml:3`)");
}
