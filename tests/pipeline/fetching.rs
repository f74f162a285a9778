//! Private modules and submodules, which a job fetches with `module-tokens`.

use yiac_test::{Sandbox, Service, files};

use crate::repo::{Repo, assert_has};

const TOKEN: &str = "ghs_for_modules";

/// A consumer, and the host of a private repository `acme/lib.git` whose module holds "one".
fn with_private_module() -> (Repo, Service, String) {
    let mut sandbox = Sandbox::local();
    let (git, host) = sandbox.private_host();
    sandbox.set("YIAC_CACHE_DIR", sandbox.beside("store"));
    sandbox.git("init --quiet --bare ../remotes/acme/lib.git");
    sandbox.git("init --quiet ../lib");
    release(&sandbox, "one");
    sandbox.git("-C ../lib push --quiet ../remotes/acme/lib.git HEAD:refs/tags/v1.0.0");
    (Repo::of(sandbox), git, host)
}

/// Pushes a module that holds `word`, and gives the commit.
fn release(repo: &Sandbox, word: &str) -> String {
    let code = format!("resource \"terraform_data\" \"private\" {{ input = \"{word}\" }}\n");
    repo.write("../lib/main.tf", code);
    repo.git("-C ../lib add --all");
    repo.git("-C ../lib commit --quiet --message release");
    repo.git("-C ../lib push --quiet ../remotes/acme/lib.git main");
    repo.git("-C ../lib rev-parse HEAD")
}

/// Makes `name` a root module of the environment `lab-dev`.
fn root(repo: &Repo, name: &str, code: &str) {
    let state = repo.beside(&format!("{name}.tfstate"));
    let backend = format!("terraform {{\n backend \"local\" {{ path = {state:?} }}\n}}\n");
    repo.write(&format!("roots/{name}/main.tf"), backend + code);
    if !repo.read("config.yaml").contains("stacks") {
        let stacks = "stacks: [{path: roots/*, id: '${name}', environment: lab-dev}]\n";
        repo.write("config.yaml", repo.read("config.yaml") + stacks);
    }
}

#[test]
fn the_tokens_fetch_git_and_registry_modules_and_reach_neither_the_code_nor_the_cache() {
    let (repo, _git, host) = with_private_module();
    let seen = repo.beside("seen");
    root(
        &repo,
        "app",
        &format!(
            r#"module "git" {{ source = "git::ssh://git@{host}/acme/lib.git?ref=v1.0.0" }}
module "registry" {{
  source  = "{host}/acme/lib/any"
  version = "1.0.0"
}}
resource "terraform_data" "env" {{
  provisioner "local-exec" {{ command = "env >{}" }}
}}
"#,
            seen.display()
        ),
    );
    let pin = format!(
        "modules: {{lib: {{source: 'git::https://{host}/acme/lib.git', version: v1.0.0}}}}\n"
    );
    repo.write("config.yaml", repo.read("config.yaml") + &pin)
        .stack("lab/dev/yaml", "lib: {a: {}}");
    let mut run = repo.push();
    run.set(
        "YIAC_MODULE_TOKENS",
        &format!("{host}: {TOKEN}\nunused.test:\n"),
    );
    run.play().ends(0, "app applied, dev/yaml applied");

    assert_eq!(
        repo.read("../app.tfstate").matches("\"private\"").count(),
        2
    );
    assert!(!run.log.contains(TOKEN));
    let env = repo.read(seen);
    assert!(!env.contains(TOKEN) && !env.contains("GIT_CONFIG"), "{env}");
    let cached = files(&repo.beside("store"));
    assert!(
        !cached.iter().any(|path| path.ends_with("main.tf")),
        "{cached:?}"
    );
}

#[test]
fn a_submodules_new_commit_affects_its_readers_and_an_absent_one_is_refused() {
    let (repo, _git, host) = with_private_module();
    let tokens = format!("{{\"{host}\": \"{TOKEN}\"}}");
    root(
        &repo,
        "reader",
        "module \"lib\" { source = \"../../vendor/lib\" }",
    );
    root(&repo, "other", "resource \"terraform_data\" \"a\" {}");
    repo.git("clone --quiet ../lib vendor/lib");
    let gitmodules =
        format!("[submodule \"lib\"]\n path = vendor/lib\n url = https://{host}/acme/lib.git\n");
    repo.write(".gitmodules", gitmodules);
    repo.push()
        .set("YIAC_MODULE_TOKENS", &tokens)
        .play()
        .ends(0, "other applied, reader applied");

    release(&repo, "two");
    repo.git("-C vendor/lib pull --quiet");
    repo.pull(1)
        .set("YIAC_MODULE_TOKENS", &tokens)
        .play()
        .ends(0, "reader changes");
    assert_has(&repo.comment(1), "\"two\"");

    let mut without_token = repo.pull(1);
    without_token.play();
    assert_has(
        &without_token.log,
        "the submodule vendor/lib is not checked out",
    );
    assert_has(&without_token.log, "give `module-tokens` a token");

    // A laptop's fresh clone has an empty folder there.
    repo.git("clone --quiet . ../clone");
    repo.yiac("-C ../clone plan reader")
        .exits(2)
        .says("git submodule update --init");
    repo.yiac("-C ../clone plan other").exits(0);
}

#[test]
fn a_token_map_that_cannot_be_read_is_refused_unquoted() {
    let mut repo = Sandbox::local();
    for text in [
        TOKEN.to_owned(),
        format!("https://example.test/a: {TOKEN}"),
        format!("a: [{TOKEN}"),
    ] {
        repo.set("YIAC_MODULE_TOKENS", text);
        repo.yiac("list")
            .exits(2)
            .says("not a map from host to token")
            .never_says(TOKEN);
    }
}
