//! Secrets and identity tokens reach only what needs them.

use serde_json::json;
use yiac_test::{Service, files, project};

use crate::act::launch;
use crate::repo::{Repo, assert_has};

/// Adds the module `shell`, whose entries run a command as they are created.
fn add_shell(repo: &Repo) {
    let module = r#"
variable "name" { type = string }
variable "command" { type = string }
resource "terraform_data" "this" {
  provisioner "local-exec" { command = var.command }
}
"#;
    repo.write("modules/shell/main.tf", module);
}

#[test]
fn a_secret_reaches_its_own_stack_and_nothing_that_people_read() {
    let repo = Repo::new();
    add_shell(&repo);
    repo.holds("dev/a", "!secret TOKEN")
        .reads("dev/reader", "a");
    for (stack, name) in [("a", "own"), ("b", "other")] {
        let entry = format!(
            "shell:\n  env: {{command: env > {}}}\n",
            repo.beside(name).display()
        );
        repo.write(&format!("environments/lab/dev/{stack}/shell.yaml"), entry);
    }
    let outcome = repo
        .pull(1)
        .play()
        .ends(1, "dev/a failed, dev/b changes, dev/reader waiting");
    outcome.says("`TOKEN: ${{ toJSON(secrets.TOKEN) }}`");

    let secrets = "TOKEN: \"hidden-one\\nhidden-two\"\nUNUSED: \"hidden-three\"\n";
    let (mut pull, mut merge) = (repo.pull(1), repo.merge(1));
    pull.set("YIAC_SECRETS", secrets)
        .play()
        .ends(0, "dev/a changes, dev/b changes, dev/reader waiting");
    merge.set("YIAC_SECRETS", secrets).play();
    for left in files(&repo.beside("job")) {
        let text = String::from_utf8_lossy(&std::fs::read(&left).unwrap()).into_owned();
        let is_saved_plan = text.starts_with("PK");
        assert!(
            !text.contains("hidden-") && !is_saved_plan,
            "the runner keeps {left:?}"
        );
    }
    merge.ends(0, "dev/a applied, dev/b applied, dev/reader applied");
    assert_eq!(repo.applied("dev/reader"), "hidden-one\nhidden-two");
    assert_has(&repo.read("../own"), "hidden-one");
    for (name, withheld) in [
        ("../own", "hidden-three"),
        ("../own", "ghs_"),
        ("../other", "hidden"),
    ] {
        assert!(!repo.read(name).contains(withheld), "{}", repo.read(name));
    }

    let mut removal = repo.remove("lab").push();
    removal
        .set("YIAC_SECRETS", secrets)
        .play()
        .ends(0, "dev/a applied, dev/b applied, dev/reader applied");
    let artifacts = files(&repo.beside("artifacts"))
        .into_iter()
        .map(|file| repo.read(file));
    let sent = repo
        .github
        .all("requests")
        .into_iter()
        .map(|request| request["body"].to_string());
    for text in artifacts
        .chain(sent)
        .chain([pull.log, merge.log, removal.log])
    {
        assert!(!text.contains("hidden") && !text.contains("ghs_"), "{text}");
    }
}

#[test]
fn text_from_the_consumer_runs_no_command_and_mentions_nobody() {
    let repo = Repo::new();
    add_shell(&repo);
    repo.holds("dev/a", r#""x\n::notice::text\n##[group]text""#);
    repo.stack(
        "lab/dev/b",
        "shell:\n  fails: {command: \"echo '::notice::text ##[group] @team' >&2; false\"}\n",
    );
    let (mut pull, mut merge) = (repo.pull(1), repo.merge(1));
    pull.play().ends(0, "dev/a changes, dev/b changes");
    merge
        .play()
        .ends(1, "dev/a applied, dev/b failed")
        .says("@team");
    let log = pull.log + &merge.log;
    assert!(
        !log.contains("##[") && !log.lines().any(|line| line.trim().starts_with("::notice")),
        "{log}"
    );
    let comment = repo.comment(1);
    assert!(
        !comment
            .split("```")
            .step_by(2)
            .any(|prose| prose.contains("@team")),
        "{comment}"
    );
}

#[test]
fn the_apply_identity_is_minted_after_approval_and_outlives_its_token() {
    let (mut repo, aws) = (Repo::new(), Service::aws());
    repo.sandbox.reach(&aws);
    add_shell(&repo);
    let config = "
backend: {type: s3, key: lab, bucket: acme-state, region: eu-west-1}
aws_accounts: {main: {id: 123456789012, region: eu-west-1, plan_role: iac-plan, apply_role: iac-apply}}
default_aws_account: main
";
    repo.write("config.yaml", config)
        .stack("lab/dev/a", "shell:\n  slow: {command: sleep 10}\n");
    let mut run = repo.push().until_approval();
    run.apply().ends(3, "dev/a blocked");
    assert_eq!(repo.github.all("oidc").len(), 1);

    repo.github.seed(json!({ "oidc_lifetime": 9 }));
    run.approve()
        .apply()
        .ends(0, "dev/a applied")
        .never_says("second plan");
    let (minted, last) = (repo.github.all("oidc"), aws.all("assumed").pop().unwrap());
    assert!(last["claims"]["iat"].as_u64() >= minted[1]["claims"]["exp"].as_u64());
    assert_eq!(last["claims"]["sub"], "repo:acme/infra:environment:lab-dev");
    for token in minted.iter().map(|it| it["token"].as_str().unwrap()) {
        let shown: Vec<_> = run
            .log
            .lines()
            .filter(|line| line.contains(token))
            .collect();
        assert!(
            shown
                .iter()
                .all(|line| *line == format!("::add-mask::{token}")),
            "{shown:?}"
        );
    }
    assert_has(
        &run.log,
        &format!("::add-mask::{}", last["token"].as_str().unwrap()),
    );
}

#[test]
fn a_deploy_job_gets_the_plain_outputs_of_the_stacks_that_are_in_sync() {
    let repo = Repo::new();
    let outputs = "outputs: {url: 'https://shop.example.com', token: !secret TOKEN}";
    for stack in ["a", "b"] {
        repo.holds(&format!("dev/{stack}"), "one");
        repo.write(
            &format!("environments/lab/dev/{stack}/outputs.yaml"),
            outputs,
        );
    }
    add_shell(&repo);
    repo.write(
        "environments/lab/dev/b/shell.yaml",
        "shell: {fails: {command: exit 1}}",
    );
    let secrets = "TOKEN: \"hidden-one\"\n";

    let mut pull = repo.pull(1);
    pull.set("YIAC_SECRETS", secrets)
        .play()
        .ends(0, "dev/a changes, dev/b changes");
    assert_eq!(pull.outputs.get("outputs"), None);
    let mut merge = repo.merge(1);
    merge
        .set("YIAC_SECRETS", secrets)
        .play()
        .ends(1, "dev/a applied, dev/b failed");
    assert_eq!(
        merge.outputs["outputs"],
        json!({"lab/dev/a": {"url": "https://shop.example.com"}})
    );
}

#[test]
fn the_manuals_deploy_job_runs_after_the_shipped_workflow() {
    let repo = Repo::new();
    let manual = repo.read(project().join("docs/pipeline.md"));
    let (_, job) = manual.split_once("```yaml\n  deploy:").unwrap();
    let job = job
        .split("```")
        .next()
        .unwrap()
        .replace("aws/dev", "lab/dev");
    let job = job.replace("curl --fail", "echo deploying to");
    let caller = repo.read(project().join("workflows/iac.yml"));
    repo.write(
        ".github/workflows/iac.yml",
        format!("{caller}  deploy:{job}"),
    )
    .stack("lab/dev/shop", "outputs: {url: 'https://shop.example.com'}");
    launch(&repo, repo.push())
        .exits(0)
        .says("deploying to https://shop.example.com/health");
}
