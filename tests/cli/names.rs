//! Names that mean something to yiac: production's, and its own variables'.

use yiac_test::Sandbox;

use crate::{APP, app};

#[test]
fn production_is_any_word_of_an_environments_name() {
    let production = [
        "prod",
        "prod-eu",
        "prod_eu",
        "prod.eu",
        "eu_prd",
        "PRODUCTION.us",
        "prod2",
        "prodEu",
        "euProd",
    ];
    let others = [
        "dev",
        "product",
        "preprod",
        "nonprod",
        "reproduction",
        "prodigy_eu",
    ];
    let repo = Sandbox::local();
    production
        .iter()
        .chain(&others)
        .for_each(|name| _ = repo.stack(&format!("lab/{name}/app"), ""));
    let outcome = repo.yiac("validate").exits(2);
    let outcome = production.iter().fold(outcome, |it, name| {
        it.says(&format!("lab/{name} is production"))
    });
    others.iter().fold(outcome, |it, name| {
        it.never_says(&format!("lab/{name} is production"))
    });

    let repo = Sandbox::empty();
    repo.write("infra/main.tf", "").write(
        "config.yaml",
        "stacks: [{path: infra, environment: prod/eu}]",
    );
    repo.yiac("validate").exits(2).says("prod/eu is production");
    repo.edit("config.yaml", "prod/eu", "non_prod, production: false")
        .yiac("validate")
        .exits(0);
}

#[test]
fn no_stack_reads_one_of_yiacs_own_variables() {
    let own = [
        "YIAC_GITHUB_APP_KEY",
        "YIAC_SECRETS",
        "ACTIONS_ID_TOKEN_REQUEST_TOKEN",
        "REPO_SUBSCRIPTION_MAPPING",
    ];
    for name in own {
        let refused = |mut repo: Sandbox| {
            repo.set(name, "hidden-key");
            repo.yiac("plan")
                .exits(2)
                .says(&format!("`{name}` is one of yiac's own"))
                .never_says("hidden-key");
        };
        refused(app(&format!(
            "resource.terraform_data: {{a: {{input: !secret {name}}}}}"
        )));

        let repo = app("github_team: {a: {}}");
        repo.settings(
            APP,
            &format!("providers: {{github: {{token: !secret {name}}}}}"),
        );
        refused(repo);

        let repo = Sandbox::empty();
        repo.write("infra/main.tf", "");
        repo.write(
            "config.yaml",
            format!("stacks: [{{path: infra, environment: dev, secrets: [{name}]}}]"),
        );
        refused(repo);
    }
    app("resource.terraform_data: {a: {input: !secret ACTIONS_DEPLOY_KEY}}")
        .yiac("validate")
        .exits(0);
}
