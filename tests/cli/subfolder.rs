//! A repository with one consumer at its top and another in a subfolder.

use yiac_test::Sandbox;

const WORKFLOW: &str = ".github/workflows/iac.yml";
const WEB_CONFIG: &str = "teams/web/config.yaml";

fn config(key: &str) -> String {
    let platform = "iac_github_org: team, iac_shared_repo: platform, iac_shared_module_ref: v1.0.0";
    format!("workflow: {{{platform}}}\nbackend: {{type: local, key: {key}}}\n")
}

fn workflow(top_ref: &str, web_ref: &str) -> String {
    let uses = "uses: team/platform/.github/workflows/pipeline.yml";
    format!(
        "on: push\njobs:\n  top:\n    {uses}@{top_ref}\n  web:\n    {uses}@{web_ref}\n    with: {{working-directory: ./teams/web/}}\n"
    )
}

/// Both consumers have the stack `lab/dev/app`.
fn two_consumers() -> Sandbox {
    let repo = Sandbox::empty();
    repo.git("init --quiet");
    repo.write("config.yaml", config("top"))
        .write(WEB_CONFIG, config("web"))
        .write(WORKFLOW, workflow("v1.0.0", "v1.0.0"));
    for folder in [".", "teams/web"] {
        repo.write(
            &format!("{folder}/environments/lab/dev/app/resources.yaml"),
            "resource.terraform_data: {app: {input: one}}\n",
        );
    }
    repo
}

#[test]
fn each_consumer_checks_and_pins_its_own_call_in_the_repositorys_workflow() {
    let repo = two_consumers();
    repo.yiac("-C teams/web doctor")
        .says("../../.github/workflows/iac.yml calls team/platform at v1.0.0");

    repo.yiac("-C teams/web pin v2.0.0").exits(0);
    assert_eq!(repo.read(WORKFLOW), workflow("v1.0.0", "v2.0.0"));
    repo.yiac("pin v3.0.0").exits(0);
    assert_eq!(repo.read(WORKFLOW), workflow("v3.0.0", "v2.0.0"));
    repo.yiac("-C teams/web list").exits(0);

    repo.write(WORKFLOW, workflow("v3.0.0", "v9.0.0"));
    repo.yiac("list").exits(0);
    repo.yiac("-C teams/web list")
        .exits(2)
        .says("the workflow uses `v9.0.0`, but config.yaml pins `v2.0.0`")
        .says("iac.yml:6");
}

#[test]
fn two_consumers_may_not_share_a_state() {
    let repo = two_consumers();
    repo.yiac("validate").exits(0);

    repo.write(WEB_CONFIG, config("top"));
    repo.yiac("plan")
        .exits(2)
        .says("lab/dev/app would share the state at local:")
        .says("with lab/dev/app of the consumer in teams/web")
        .says("its own `backend.key`");
    repo.yiac("-C teams/web validate")
        .exits(2)
        .says("of the consumer at the repository's top");

    // One key is harmless while the stacks' IDs differ.
    let environments = repo.root.join("teams/web/environments/lab");
    std::fs::rename(environments.join("dev"), environments.join("test")).unwrap();
    repo.yiac("validate").exits(0);
}
