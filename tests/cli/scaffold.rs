//! Starting a consumer and choosing its platform.

use yiac_test::{Sandbox, files, project};

#[test]
fn init_writes_a_consumer_that_applies_and_pin_moves_both_refs() {
    let repo = Sandbox::empty();
    repo.yiac("plan").exits(2).says("yiac init");
    repo.write(".gitignore", "build")
        .yiac("init --platform-repo team/platform --branch trunk")
        .exits(0);
    assert_eq!(repo.read(".gitignore"), "build\n.env\n");
    assert!(repo.read(".github/workflows/iac.yml").contains("[trunk]"));
    repo.yiac("apply --yes").exits(0);
    assert_eq!(repo.read("hello.txt"), "Hello from Y-IaC.\n");
    assert!(repo.exists("hello-staging.txt") && repo.exists("hello-prod.txt"));
    repo.yiac("init").exits(2).says("already exists");

    repo.edit(
        "config.yaml",
        concat!("v", env!("CARGO_PKG_VERSION")),
        "'v9'",
    )
    .yiac("validate")
    .exits(2)
    .says("pins `v9`");
    repo.yiac("pin v2.0.0").exits(0);
    repo.yiac("validate").exits(0);
    assert!(
        repo.read(".github/workflows/iac.yml")
            .contains("team/platform/.github/workflows/pipeline.yml@v2.0.0\n")
    );
    assert!(
        repo.read("config.yaml")
            .contains("iac_shared_module_ref: v2.0.0 #")
    );
}

#[test]
fn a_checkout_beside_the_consumer_is_the_platform_except_in_ci() {
    let mut repo = Sandbox::empty();
    repo.yiac("init").exits(0);
    for file in ["config", "policies", "modules/local"]
        .iter()
        .flat_map(|dir| files(&project().join(dir)))
    {
        repo.write(
            &format!(
                "../y-iac/{}",
                file.strip_prefix(project()).unwrap().display()
            ),
            std::fs::read(&file).unwrap(),
        );
    }
    repo.edit("../y-iac/config/pins.yaml", "2.9.0", "2.9.1");
    repo.yiac("render local/dev")
        .exits(0)
        .says("Using the platform checkout")
        .says("2.9.1");
    repo.set("GITHUB_ACTIONS", "true");
    repo.yiac("render local/dev").exits(0).says("2.9.0");
    repo.yiac("--platform ../y-iac render local/dev")
        .exits(0)
        .says("2.9.1");
}

#[test]
fn a_private_platform_gets_its_token_and_its_access_setting() {
    for flags in ["", "--cloud github"] {
        let repo = Sandbox::empty();
        repo.yiac(&format!("init {flags}"))
            .exits(0)
            .says("Actions > General > Access")
            .says("PLATFORM_TOKEN");
        for (file, job) in [("iac", "iac"), ("drift", "drift")] {
            let workflow =
                crate::workflows::load(&repo.root.join(format!(".github/workflows/{file}.yml")));
            let secrets = &workflow["jobs"][job]["secrets"];
            assert_eq!(secrets["platform-token"], "${{ secrets.PLATFORM_TOKEN }}");
            assert_eq!(secrets["IAC_GITHUB_APP_KEY"].is_string(), !flags.is_empty());
        }
    }
}
