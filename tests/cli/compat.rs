//! What a platform change would do to the consumers.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox, Service, binary, files, project};

use crate::APP;

const MODULE: &str = "modules/local/local_file";
const FILE: &str = "local_file: {note: {content: hello}}";

/// A platform's repository with one module, whose commit is tagged v1.0.0.
pub fn platform() -> Sandbox {
    let platform = Sandbox::empty();
    for file in ["config", MODULE, "policies"]
        .iter()
        .flat_map(|dir| files(&project().join(dir)))
    {
        platform.write(
            file.strip_prefix(project()).unwrap().to_str().unwrap(),
            fs::read(&file).unwrap(),
        );
    }
    platform.commit();
    platform.git("tag v1.0.0");
    platform
}

/// A consumer of one stack, beside the platform, whose folder is the checkout that it names.
pub fn consumer(platform: &Sandbox, name: &str, reference: &str, id: &str, yaml: &str) {
    let workflow = format!(
        "{{iac_github_org: acme, iac_shared_repo: infra, iac_shared_module_ref: {reference}}}"
    );
    let call =
        format!("jobs:\n  iac:\n    uses: acme/infra/.github/workflows/pipeline.yml@{reference}\n");
    platform
        .write(
            &format!("../{name}/config.yaml"),
            format!("backend: {{type: local, key: {name}}}\nworkflow: {workflow}\n"),
        )
        .write(&format!("../{name}/.github/workflows/iac.yml"), call)
        .write(&format!("../{name}/environments/{id}/resources.yaml"), yaml);
}

/// Puts each consumer on a git server as `acme/NAME`, and gives the platform a token for it and for GitHub.
pub fn publish(platform: &mut Sandbox, names: &[&str]) -> (Service, Service) {
    for name in names {
        for args in [
            "init --quiet",
            "add --all",
            "commit --quiet --message old",
            "commit --quiet --allow-empty --message new",
        ] {
            platform.git(&format!("-C ../{name} {args}"));
        }
        platform.git(&format!(
            "clone --quiet --bare ../{name} ../remotes/acme/{name}.git"
        ));
    }
    let (github, git) = (Service::github(), Service::git(&platform.beside("remotes")));
    platform.set("GITHUB_API_URL", &github.url);
    platform.set("GITHUB_SERVER_URL", &git.url);
    platform.set("GITHUB_REPOSITORY", "acme/infra");
    platform.set("YIAC_GITHUB_TOKEN", "ghs_test");
    (github, git)
}

fn verdicts(outcome: &Outcome) -> Value {
    let all = outcome.json()["consumers"].as_array().unwrap().clone();
    all.iter()
        .map(|it| json!([it["name"], it["verdict"]]))
        .collect()
}

#[test]
fn three_applied_consumers_meet_a_refactor_a_replacement_and_a_removed_input() {
    let mut platform = platform();
    let stacks = [
        ("plain", "local_file: {note: {content: !secret WORD}}"),
        (
            "tuned",
            "local_file: {note: {content: hi, file_permission: '0644', directory_permission: '0700'}}",
        ),
        ("bare", "resource.terraform_data: {a: {}}"),
    ];
    platform.set("WORD", "swordfish-42");
    for (name, yaml) in stacks {
        consumer(&platform, name, "v0.9.0", APP, yaml);
        platform.yiac(&format!("-C ../{name} apply --yes")).exits(0);
    }
    platform.write(
        "inventory.yaml",
        "consumers: [{folder: ../plain}, {folder: ../tuned}, {folder: ../bare}]",
    );
    let mapping =
        json!({ "../plain": { "env": { "WORD": "swordfish-42" } }, "../tuned": {}, "../bare": {} });
    platform.set("REPO_SUBSCRIPTION_MAPPING", mapping.to_string());
    let contents = |platform: &Sandbox| {
        let all = ["plain", "tuned", "bare", "state"]
            .iter()
            .flat_map(|name| files(&platform.beside(name)));
        all.map(|file| {
            (
                fs::read(&file).unwrap(),
                fs::metadata(&file).unwrap().modified().unwrap(),
                file,
            )
        })
        .collect::<Vec<_>>()
    };
    let before = contents(&platform);
    let compat = "compat --baseline v1.0.0 --candidate . --format";

    platform.edit(&format!("{MODULE}/main.tf"), "is_absolute", "is_rooted");
    let refactor = platform
        .yiac(&format!("{compat} json"))
        .exits(0)
        .never_says("bare: planning");
    assert_eq!(
        verdicts(&refactor),
        json!([
            ["../plain", "same"],
            ["../tuned", "same"],
            ["../bare", "same"]
        ])
    );
    let stack = &refactor.json()["consumers"][0]["stacks"][0];
    assert_eq!(
        (&stack["parts"], &stack["planned"]),
        (&json!(["module local_file"]), &json!(true))
    );

    let variables = format!("{MODULE}/variables.tf");
    platform.edit(&variables, "\"0600\"", "\"0640\"").edit(
        &format!("{MODULE}/main.tf"),
        "var.directory_permission",
        "\"0755\"",
    );
    platform.write(
        &variables,
        platform
            .read(&variables)
            .split("variable \"directory_permission\"")
            .next()
            .unwrap(),
    );
    platform.write("policies/frozen/frozen.rego", "package frozen\n\ndeny contains \"<b>ask</b> @ops\" if input.resource_changes[_].change.actions[_] == \"delete\"\n");
    let harm = platform
        .yiac(&format!("{compat} markdown"))
        .exits(3)
        .never_says("swordfish");
    insta::assert_snapshot!(harm.stdout);
    assert!(
        before == contents(&platform),
        "a consumer or its state was touched"
    );
}

#[test]
fn a_platforms_blueprint_is_each_builds_own_and_a_consumers_is_the_same_in_both() {
    const ENTRIES: &str = "blueprints/notes/resources.yaml";
    let mut platform = platform();
    platform.set(
        "REPO_SUBSCRIPTION_MAPPING",
        r#"{"../own": {}, "../shared": {}}"#,
    );
    let manifest = "inputs: {names: {type: list(string)}}";
    let entries = "resource.terraform_data: {note: {for_each: !var names, input: !var each.key}}";
    platform
        .write("blueprints/notes/blueprint.yaml", manifest)
        .write(ENTRIES, entries)
        .write(
            "inventory.yaml",
            "consumers: [{folder: ../own}, {folder: ../shared}]",
        )
        .commit();
    platform.git("tag v1.1.0");
    platform
        .write("../own/blueprints/notes/blueprint.yaml", manifest)
        .write(&format!("../own/{ENTRIES}"), entries);
    for name in ["own", "shared"] {
        consumer(&platform, name, "v1.1.0", APP, "");
        platform.write(
            &format!("../{name}/environments/lab/dev/common_vars.yaml"),
            "use: {app: {blueprint: notes, with: {names: [a, b]}}}",
        );
        platform
            .yiac(&format!("-C ../{name} --platform ../infra apply --yes"))
            .exits(0);
    }
    let compat = || platform.yiac("compat --baseline v1.1.0 --candidate . --format json");
    let both = |shared: &str| json!([["../shared", shared], ["../own", "same"]]);
    compat()
        .exits(0)
        .never_says("changed")
        .never_says("not checked");
    platform.edit(ENTRIES, "note:", "memo:");
    let renamed = compat()
        .says("resource.terraform_data.note-a")
        .says("delete");
    assert_eq!(verdicts(&renamed), both("changed"));
    platform.edit(ENTRIES, "names", "keys").edit(
        "blueprints/notes/blueprint.yaml",
        "names",
        "keys",
    );
    let lost = compat().exits(3).says("has no input `names`");
    assert_eq!(verdicts(&lost), both("broken"));
}

#[test]
fn what_cannot_be_reached_loaded_or_planned_is_never_the_same() {
    let mut platform = platform();
    consumer(&platform, "open", "v1.0.0", APP, FILE);
    consumer(
        &platform,
        "half",
        "v1.0.0",
        APP,
        "resource.terraform_data: {a: {}}",
    );
    consumer(
        &platform,
        "half",
        "v1.0.0",
        "lab/dev/typo",
        "local_fle: {a: {}}",
    );
    consumer(
        &platform,
        "locked",
        "v1.0.0",
        APP,
        "local_file: {note: {content: !secret WORD}}",
    );
    // Neither the consumer's .env nor this command's own environment may stand in for the mapping.
    platform.write("../locked/.env", "WORD=from-the-file");
    platform.set("WORD", "from-the-shell");
    platform.set("REPO_SUBSCRIPTION_MAPPING", r#"{"../locked": {}}"#);
    platform.write(
        "inventory.yaml",
        "consumers: [{folder: ../open}, {folder: ../half}, {folder: ../locked}, {folder: ../gone}]",
    );
    platform.edit(&format!("{MODULE}/main.tf"), "is_absolute", "is_rooted");

    // The binary's side must not pick up the checkout beside the consumers, which is the candidate.
    let outcome = platform
        .yiac(&format!(
            "compat --baseline {} --candidate .",
            binary().display()
        ))
        .exits(1);
    insta::assert_snapshot!(outcome.stdout.replace(binary().to_str().unwrap(), "yiac"));

    platform
        .write("inventory.yaml", "consumers: [{folder: ../open}]")
        .edit(&format!("{MODULE}/main.tf"), "var.content", "var.gone");
    platform.set("REPO_SUBSCRIPTION_MAPPING", r#"{"../open": {}}"#);
    platform
        .yiac("compat --baseline v1.0.0 --candidate .")
        .exits(3)
        .says("1 broken")
        .says("undeclared input variable");
    platform.set("REPO_SUBSCRIPTION_MAPPING", "");
    platform
        .yiac("compat --baseline v1.0.0 --candidate v1.0.0 --all")
        .exits(1)
        .says("no credentials to plan with");
}

#[test]
fn repositories_and_a_released_binary_are_fetched_with_tokens_that_go_no_further() {
    let mut platform = platform();
    consumer(
        &platform,
        "app",
        "v1.0.0",
        APP,
        "resource.terraform_data: {a: {}}",
    );
    let (github, git) = publish(&mut platform, &["app"]);
    platform
        .write(
            "inventory.yaml",
            "consumers: [{repository: acme/app}, {repository: acme/gone}]",
        )
        .commit();
    // The released binary is this one, behind a script that notes what it is given.
    let seen = platform.beside("seen");
    let script = format!(
        "#!/bin/sh\n(echo \"$@\"; env; cat \"$2/.git/config\"; ls \"$2/.git\") >>{}\nexec {} \"$@\"\n",
        seen.display(),
        binary().display()
    );
    platform.write("../yiac", script);
    fs::set_permissions(platform.beside("yiac"), PermissionsExt::from_mode(0o755)).unwrap();
    Outcome::of(
        platform
            .command(project().join("scripts/package"))
            .args(["../yiac", "../assets"]),
    )
    .exits(0);
    github.seed(
        json!({ "releases": [{ "repository": "acme/infra", "tag": "v1.0.0", "folder": platform.beside("assets") }] }),
    );
    let app: Value = serde_json::from_str(&github.get("/_control/app")).unwrap();
    platform.set("YIAC_APP_ID", app["id"].to_string());
    platform.set("YIAC_APP_PRIVATE_KEY", app["private_key"].as_str().unwrap());
    platform.set(
        "REPO_SUBSCRIPTION_MAPPING",
        r#"{"acme/app": {"env": {"OWN": "mine"}}, "acme/gone": {"env": {"OTHER": "theirs"}}}"#,
    );
    platform.set("GITHUB_STEP_SUMMARY", platform.beside("summary"));
    github.seed(json!({ "repository": "acme/app" }));
    platform.set("YIAC_PLATFORM_TOKEN", "ghs_test");

    let outcome = platform
        .yiac("compat --all --format json -v")
        .exits(1)
        .never_says("ghs_");
    assert_eq!(
        verdicts(&outcome),
        json!([["acme/gone", "not checked"], ["acme/app", "same"]])
    );
    assert!(
        platform
            .read("../summary")
            .starts_with("## From `release:v1.0.0` to `yiac ")
    );
    let seen = platform.read(seen);
    assert!(
        [
            "OWN=mine",
            "GITHUB_REPOSITORY=acme/app",
            "\nshallow\n",
            " plan -- "
        ]
        .iter()
        .all(|it| seen.contains(it)),
        "{seen}"
    );
    assert!(
        !["ghs_", "PRIVATE KEY", "theirs", "extraheader"]
            .iter()
            .any(|it| seen.contains(it)),
        "{seen}"
    );
    let minted = github.all("tokens").pop().unwrap();
    assert_eq!(minted["permissions"], json!({ "contents": "read" }));
    assert_eq!(git.all("requests")[0]["token"], minted["token"]);
    assert_eq!(github.all("violations"), [] as [Value; 0]);

    let archive = files(&platform.beside("assets")).pop().unwrap();
    fs::write(&archive, [fs::read(&archive).unwrap(), vec![0]].concat()).unwrap();
    platform
        .yiac("compat")
        .exits(1)
        .says("does not match SHA256SUMS");
}

#[test]
fn a_job_plans_with_the_consumers_plan_role_and_takes_no_lock() {
    let (mut platform, github, aws) = (platform(), Service::github(), Service::aws());
    let config = "backend: {type: s3, key: k, bucket: acme-state, use_path_style: true}\ndefault_aws_account: main\n\
        aws_accounts: {main: {id: 123456789012, region: eu-west-1, plan_role: plan, apply_role: apply}}";
    consumer(
        &platform,
        "app",
        "v1.0.0",
        APP,
        "resource.terraform_data: {a: {}}",
    );
    platform
        .write("../app/config.yaml", config)
        .write("inventory.yaml", "consumers: [{folder: ../app}]");
    platform.write(
        "policies/frozen/frozen.rego",
        "package frozen\n\ndeny contains \"no\" if input.resource_changes[_]\n",
    );
    let env = json!({ "AWS_ENDPOINT_URL": aws.url, "AWS_ENDPOINT_URL_STS": aws.url });
    platform.set(
        "REPO_SUBSCRIPTION_MAPPING",
        json!({ "../app": { "oidc": true, "env": env } }).to_string(),
    );
    platform.set("GITHUB_ACTIONS", "true");
    platform.set(
        "ACTIONS_ID_TOKEN_REQUEST_URL",
        format!("{}/_oidc?environment=", github.url),
    );
    platform.set("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "ghs_test");
    let before = aws.all("requests").len();

    platform
        .yiac("compat --baseline v1.0.0 --candidate .")
        .exits(3)
        .says("blocked by frozen")
        .never_says("eyJ");
    let requests = aws.all("requests").split_off(before);
    let state: Vec<_> = requests.iter().filter(|it| it["service"] == "s3").collect();
    let only_reads = |it: &&Value| {
        it["role_arn"] == "arn:aws:iam::123456789012:role/plan" && it["write"] == false
    };
    assert!(
        !state.is_empty() && state.iter().all(only_reads),
        "{requests:?}"
    );
}

#[test]
fn mistakes_in_the_inventory_the_mapping_and_the_baseline_are_named() {
    let mut platform = platform();
    platform
        .yiac("compat")
        .exits(2)
        .says("cannot use inventory.yaml");
    for (consumers, message) in [
        (
            "{repository: acme/a, role: voluntear}",
            "did you mean `volunteer`?",
        ),
        ("{repository: acme/../a}", "is not a name on GitHub"),
        ("{repository: acme/a, folder: a}", "give exactly one"),
        ("{folder: a, role: sandbox}", "cannot take a pull request"),
        ("{folder: a},\n {folder: a}", "inventory.yaml:2"),
    ] {
        platform
            .write("inventory.yaml", format!("consumers: [{consumers}]"))
            .yiac("inventory")
            .exits(2)
            .says(message);
    }
    platform.write("inventory.yaml", "consumers: [{folder: app}]");
    platform
        .yiac("compat --candidate release:previous --baseline v1.0.0")
        .exits(2)
        .says("no earlier release");
    platform
        .yiac("compat --baseline v9")
        .exits(2)
        .says("is no folder, file or git ref");
    platform
        .yiac("compat --baseline modules")
        .exits(2)
        .says("is not a platform");
    for (mapping, message) in [
        (r#"{"app": "hunter2"}"#, "wrong at line 1"),
        (r#"{"ap": {}}"#, "did you mean `app`?"),
        (
            r#"{"app": {"oidc": true}}"#,
            "write permission for `id-token`",
        ),
    ] {
        platform.set("REPO_SUBSCRIPTION_MAPPING", mapping);
        platform
            .yiac("compat --baseline v1.0.0")
            .exits(2)
            .says(message)
            .never_says("hunter2");
    }
}
