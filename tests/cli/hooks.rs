//! The commands that an existing stack runs before a plan and after an apply.

use yiac_test::Sandbox;

use crate::{ENGINES, root};

fn with_hooks(hooks: &str, code: &str) -> Sandbox {
    let repo = root(ENGINES[0], code);
    repo.edit(
        "config.yaml",
        "dev",
        &format!("dev, env: {{WORD: hello}}, hooks: {hooks}"),
    );
    repo
}

#[test]
fn hooks_run_around_the_plan_and_count_in_its_fingerprint_and_digest() {
    let repo = with_hooks(
        "{before_plan: [sh, ../scripts/build.sh], after_apply: [[sh, -c, 'tofu output -raw word >>../../seen'], [touch, ../../done]]}",
        "output \"word\" { value = file(\"built.txt\") }",
    );
    repo.write("scripts/build.sh", "printf %s \"$WORD\" >built.txt\n")
        .write(".gitignore", "built.txt\n*.tfstate*\n")
        .commit();
    let digest = || {
        let stack = repo.yiac("plan --format json").exits(0).stack("app");
        std::fs::remove_file(repo.root.join("app/built.txt")).unwrap();
        stack["digest"].clone()
    };
    let first = digest();
    assert_eq!(digest(), first);
    assert!(!repo.exists("../seen"));

    repo.edit("scripts/build.sh", "printf", "true; printf");
    repo.yiac("list --changed-since HEAD").exits(0).says("app");
    assert_ne!(digest(), first);

    repo.yiac("plan --format markdown")
        .exits(0)
        .says("sh ../scripts/build.sh")
        .says("before each plan")
        .says("touch ../../done");
    for command in ["apply --yes", "apply --yes", "destroy --yes"] {
        repo.yiac(command).exits(0);
        assert_eq!(
            repo.read("../seen"),
            "hello",
            "it runs once, after the change"
        );
    }
    assert!(repo.exists("../done"));
}

#[test]
fn a_failed_hook_fails_its_stack_and_shows_its_output_without_secrets() {
    let code = "resource \"random_password\" \"a\" { length = 20 }\n\
        output \"password\" {\n  value = random_password.a.result\n  sensitive = true\n}\n";
    let mut repo = with_hooks(
        "{before_plan: [sh, before.sh], after_apply: [sh, after.sh]}, secrets: [PHRASE]",
        code,
    );
    repo.set("PHRASE", "correct-horse-battery");
    repo.set("YIAC_MODULE_TOKENS", "example.test: only-for-fetching");
    repo.write(
        "app/before.sh",
        "env >../../env; echo \"cannot use $PHRASE\" >&2; exit 7",
    )
    .write(
        "app/after.sh",
        "echo \"made $(tofu output -raw password | tee ../../made)\"; exit 1",
    );

    repo.yiac("apply --yes")
        .exits(1)
        .says("the before_plan hook `sh before.sh` ended with exit status: 7")
        .says("cannot use")
        .never_says("correct-horse");
    let env = repo.read("../env");
    assert!(
        !["YIAC_", "TF_TOKEN_", "GIT_CONFIG"]
            .iter()
            .any(|it| env.contains(it)),
        "{env}"
    );

    repo.write("app/before.sh", "echo quiet when it works");
    let outcome = repo.yiac("apply --yes").exits(1).never_says("quiet when");
    outcome
        .says("the after_apply hook `sh after.sh` ended")
        .says("1 created")
        .says("made ")
        .never_says(&repo.read("../made"));

    repo.edit("config.yaml", "[sh, before.sh]", "[./absent]");
    repo.yiac("plan")
        .exits(1)
        .says("`./absent` could not start");
}
