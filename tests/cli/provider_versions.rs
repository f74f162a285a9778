//! A module that does not accept the pinned version of its provider.

use crate::app;

#[test]
fn validate_gives_the_line_that_overrides_the_pin() {
    let repo = app(
        "github_repository_custom_property: {tier: {repository: a, property_type: string, property_value: [b]}}",
    );
    let line = "override_versions: {github: {version: 6.5.0, reason: github_repository_custom_property needs it}}";
    repo.yiac("validate")
        .exits(2)
        .says("needs integrations/github `>= 6.5`, but the pin is 5.45.0")
        .says(line);
    repo.write(
        "config.yaml",
        format!("backend: {{type: local, key: lab}}\n{line}"),
    )
    .yiac("validate")
    .exits(0);
}

#[test]
fn every_form_of_constraint_is_read_in_a_called_module_too() {
    let repo = app("outer: {a: {}}");
    repo.write(
        "modules/outer/main.tf",
        "module \"inner\" { source = \"./inner\" }",
    );
    // The pin is 3.9.0.
    for (constraint, suggested) in [
        ("~> 3.1", None),
        (">= 3, < 4, != 3.8.0", None),
        ("3.9.0", None),
        ("~> 3.1.2", Some("3.1.2")),
        ("~> 2.0", Some("2.0.0")),
        (">= 3.10, < 5", Some("3.10.0")),
        ("> 3.9.0", Some("X.Y.Z")),
    ] {
        let required =
            format!("dice = {{ source = \"hashicorp/random\", version = \"{constraint}\" }}");
        repo.write(
            "modules/outer/inner/main.tf",
            format!("terraform {{\nrequired_providers {{\n{required}\n}}\n}}"),
        );
        match suggested {
            Some(version) => repo
                .yiac("validate")
                .exits(2)
                .says(&format!("{{random: {{version: {version},")),
            None => repo.yiac("validate").exits(0),
        };
    }
}
