//! A pull request that makes a stack of a folder which was already there.

use crate::repo::{Repo, assert_has};

#[test]
fn an_adopted_folder_with_an_empty_state_is_blocked_until_a_waiver_says_that_it_is_new() {
    let repo = Repo::new();
    let root = |name: &str| {
        let state = repo.beside(&format!("{name}.tfstate"));
        let backend = format!("terraform {{\n backend \"local\" {{ path = {state:?} }}\n}}\n");
        repo.write(
            &format!("roots/{name}/main.tf"),
            backend + "resource \"terraform_data\" \"a\" {}",
        );
    };
    root("applied");
    root("empty");
    repo.push();

    let config =
        repo.read("config.yaml") + "stacks:\n  - path: roots/*\n    environment: lab-dev\n";
    repo.write("config.yaml", &config)
        .yiac("apply roots/applied --yes")
        .exits(0);
    root("fresh");
    repo.pull(1).play().ends(
        3,
        "roots/applied unchanged, roots/empty blocked, roots/fresh changes",
    );
    assert_has(&repo.comment(1), "empty.tfstate is empty");

    let waiver = "    waivers: [{policy: adoption, resource: roots/empty, reason: never applied, owner: ops, expires: 2999-01-01}]\n";
    repo.write("config.yaml", config + waiver);
    repo.pull(1).play().ends(
        0,
        "roots/applied unchanged, roots/empty changes, roots/fresh changes",
    );
    assert_has(&repo.comment(1), "never applied");
}
