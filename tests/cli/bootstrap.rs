//! `yiac init --cloud`, from an empty folder to a consumer with remote state and two identities.

use serde_json::{Value, json};
use yiac_test::{Sandbox, Service, files};

const GUID: &str = "12345678-1234-1234-1234-123456789abc";

/// Every OIDC subject that a stack trusts.
fn subjects(repo: &Sandbox, stack: &str) -> Vec<String> {
    let text = repo.yiac(&format!("render {stack}")).exits(0).stdout;
    text.split('"')
        .filter(|part| part.starts_with("repo:"))
        .map(str::to_owned)
        .collect()
}

#[test]
fn aws_goes_from_nothing_to_remote_state_and_two_roles() {
    const STACK: &str = "aws/dev/bootstrap";
    let (aws, mut repo) = (Service::aws(), Sandbox::empty());
    repo.reach(&aws);
    repo.git("init --quiet");
    repo.git("remote add origin git@github.com:team/infra.git");
    let flags =
        "--account 123456789012 --region eu-north-1 --owner-id 7 --repository-id 8 --branch trunk";
    repo.yiac(&format!("init --cloud aws {flags}"))
        .exits(0)
        .never_says("environments/aws/dev/common_vars.yaml:")
        .never_says("config.yaml:")
        .says("`<prod-storage>`, a name")
        .says("team/y-iac@");
    repo.write(
        ".env",
        "AWS_ACCESS_KEY_ID=local\nAWS_SECRET_ACCESS_KEY=local\n",
    );
    repo.edit(
        "config.yaml",
        "backend:\n",
        "providers: {aws: {s3_use_path_style: true}}\nbackend:\n  use_path_style: true\n",
    );

    repo.yiac(&format!("apply {STACK} --yes")).exits(0);
    std::fs::remove_file(
        repo.root
            .join(format!("environments/{STACK}/common_vars.yaml")),
    )
    .unwrap();
    repo.yiac(&format!("migrate {STACK}"))
        .exits(0)
        .says("to s3://iac-infra-state-123456789012/");
    std::fs::remove_dir_all(repo.beside("state")).unwrap();
    let plan = repo.yiac("plan aws/dev --format json").exits(0);
    assert_eq!(
        [
            &plan.stack(STACK)["status"],
            &plan.stack("aws/dev/network")["status"]
        ],
        ["unchanged", "changes"]
    );

    // The clean plan shows that AWS has what this state has.
    let bucket = "/iac-infra-state-123456789012";
    let state: Value =
        serde_json::from_str(&aws.get(&format!("{bucket}/infra/{STACK}/terraform.tfstate")))
            .unwrap();
    let of_role = |role: &str, kind: &str, attribute: &str| {
        let is_it = |it: &&Value| {
            it["module"] == format!("module.aws_iam_role__{role}") && it["type"] == kind
        };
        let found = state["resources"]
            .as_array()
            .unwrap()
            .iter()
            .find(is_it)
            .unwrap();
        found["instances"][0]["attributes"][attribute]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let to_plan = [
        "pull_request",
        "ref:refs/heads/trunk",
        "ref:refs/heads/gh-readonly-queue/trunk/*",
    ];
    for (role, policy, endings) in [
        ("plan", "/ReadOnlyAccess", &to_plan[..]),
        ("apply", "/AdministratorAccess", &["environment:aws-dev"]),
    ] {
        assert!(of_role(role, "aws_iam_role_policy_attachment", "policy_arn").ends_with(policy));
        let name = of_role(role, "aws_iam_role", "name");
        assert!(
            repo.read("config.yaml")
                .contains(&format!("{role}_role: {name}\n"))
        );
        let trust: Value =
            serde_json::from_str(&of_role(role, "aws_iam_role", "assume_role_policy")).unwrap();
        let forms = ["repo:team/infra", "repo:team@7/infra@8"];
        let expected: Vec<_> = forms
            .iter()
            .flat_map(|it| endings.iter().map(move |end| format!("{it}:{end}")))
            .collect();
        assert_eq!(trust["Statement"].as_array().unwrap().len(), 1);
        let claim = |name: &str| format!("token.actions.githubusercontent.com:{name}");
        let mut condition = json!({
            "StringEquals": { claim("aud"): ["sts.amazonaws.com"] },
            "StringLike": { claim("sub"): expected },
        });
        if role == "apply" {
            condition["StringLike"][claim("job_workflow_ref")] =
                json!(["team/y-iac/.github/workflows/*@refs/tags/v*"]);
            condition["StringNotLike"] = json!({ claim("job_workflow_ref"): ["*@*@*"] });
        }
        assert_eq!(trust["Statement"][0]["Condition"], condition);
    }
    assert!(aws.get(&format!("{bucket}?versioning")).contains("Enabled"));
    assert!(
        !aws.get(&format!("{bucket}?publicAccessBlock"))
            .contains("false")
    );
}

#[test]
fn with_no_flags_each_cloud_validates_and_trusts_nobody() {
    for cloud in ["aws", "azure", "gcp", "github"] {
        let repo = Sandbox::empty();
        // Whoever has this name on GitHub is not who has it here.
        repo.git("init --quiet");
        repo.git("remote add origin https://git.example.com/team/infra.git");
        repo.yiac(&format!("init --cloud {cloud}"))
            .exits(0)
            .says("`<owner-id>`, from")
            .says("yiac migrate");
        repo.yiac("validate")
            .exits(0)
            .says(if cloud == "github" {
                "5 stacks,"
            } else {
                "6 stacks,"
            })
            .never_says("warning");
        let first = if cloud == "github" {
            "variables"
        } else {
            "network"
        };
        let order = repo
            .yiac(&format!("graph */*/{first} --format json"))
            .exits(0)
            .json();
        for pair in [["dev", "staging"], ["staging", "prod"]] {
            let [from, to] = pair.map(|name| format!("{cloud}/{name}/{first}"));
            assert!(
                order["edges"]
                    .as_array()
                    .unwrap()
                    .contains(&json!({ "from": from, "to": to })),
                "{order}"
            );
        }
        let subjects = subjects(&repo, &format!("{cloud}/dev/bootstrap"));
        assert!(subjects.contains(&format!(
            "repo:<owner>/<repository>:environment:{cloud}-dev"
        )));
        assert!(
            subjects
                .iter()
                .all(|subject| subject.starts_with("repo:<owner>")),
            "{subjects:?}"
        );
        assert!(
            repo.read(".github/workflows/iac.yml")
                .contains("uses: <owner>/y-iac/")
        );
    }
}

#[test]
fn whoever_approves_one_environment_of_a_starter_reaches_no_other() {
    const NAMES: [&str; 3] = ["dev", "staging", "prod"];
    let azure = format!("azure --subscription {GUID}");
    for flags in [
        "aws --account 123456789012",
        &azure,
        "gcp --project shop-dev",
    ] {
        let (repo, words) = (Sandbox::empty(), Vec::from_iter(flags.split(' ')));
        let (cloud, devs_account) = (words[0], words[2]);
        repo.yiac(&format!("init --cloud {flags}")).exits(0);
        for name in NAMES {
            let trusted = subjects(&repo, &format!("{cloud}/{name}/bootstrap"));
            let environments: Vec<_> = (trusted.iter())
                .filter_map(|it| Some(it.split_once(":environment:")?.1))
                .collect();
            assert_eq!(environments, [&format!("{cloud}-{name}"); 2]);
            let root = repo
                .yiac(&format!("render {cloud}/{name}/network"))
                .exits(0);
            assert_eq!(root.stdout.contains(devs_account), name == "dev", "{root}");
            let has_own_storage = root.stdout.contains(&format!("<{name}-storage>"));
            assert_eq!(has_own_storage, name != "dev", "{root}");
        }
    }
    let repo = Sandbox::empty();
    repo.yiac("init --cloud aws --account 123456789012")
        .exits(0);
    let prod = "environments/aws/prod/common_vars.yaml";
    repo.edit(prod, "000000000002", "123456789012")
        .yiac("validate")
        .exits(2)
        .says("`iac-infra-apply`, which is unique in the account");
    // An organisation cannot be split, so none of its environments may go without reviewers.
    let repo = Sandbox::empty();
    repo.yiac("init --cloud github").exits(0);
    repo.edit(
        "config.yaml",
        "common_tags:",
        "approval: none\ncommon_tags:",
    );
    for name in NAMES {
        repo.yiac(&format!("validate github/{name}/variables"))
            .exits(2)
            .says("production");
    }
}

#[test]
fn github_gives_the_ids_and_any_cloud_can_keep_its_state() {
    let github = Service::github();
    let azure = format!("azure --subscription {GUID} --tenant {GUID}");
    for (state, backend) in [
        (azure.as_str(), "type: azurerm"),
        ("gcp --project shop-dev", "type: gcs"),
    ] {
        let mut repo = Sandbox::empty();
        repo.set("GITHUB_API_URL", &github.url);
        repo.set("GH_TOKEN", "ghs_test");
        let started = repo.yiac(&format!(
            "init --cloud github --repository acme/infra --state {state}"
        ));
        started
            .exits(0)
            .says("cannot make Apps")
            .never_says("<owner")
            .never_says("<storage>");
        repo.yiac("validate").exits(0);
        assert!(repo.read("config.yaml").contains(backend));
        assert!(
            subjects(&repo, "github/dev/bootstrap")
                .iter()
                .any(|it| it.ends_with("/infra@4711:environment:github-dev"))
        );
    }
    assert_eq!(github.all("violations"), [] as [Value; 0]);
}

#[test]
fn a_bad_flag_writes_nothing() {
    let repo = Sandbox::empty();
    for (flags, message) in [
        ("--cloud aws --repository team/*", "is not a repository"),
        ("--cloud aws --repository team", "Write OWNER/NAME"),
        ("--cloud aws --branch *", "is not a branch"),
        ("--cloud aws --account 123", "twelve digits"),
        ("--cloud azure --tenant contoso", "a GUID"),
        ("--cloud gcp --tenant contoso", "is for Azure"),
        ("--cloud aws --state gcp", "is for `--cloud github`"),
        ("--region eu-west-1", "--cloud"),
    ] {
        repo.yiac(&format!("init {flags}")).exits(2).says(message);
    }
    assert!(files(&repo.root).is_empty());
}

#[test]
fn the_grants_that_a_starter_offers_validate_once_uncommented_and_china_has_its_audience() {
    let azure = format!("azure --subscription {GUID}");
    let cases = [
        (
            "aws --account 123456789012 --region cn-north-1",
            &[
                "arn:aws-cn:kms:cn-north-1:123456789012",
                "secretsmanager:GetSecretValue",
            ][..],
        ),
        (
            &azure,
            &[
                "Key Vault Secrets User",
                "Microsoft.ServiceBus/namespaces/*/listKeys/action",
            ],
        ),
        (
            "gcp --project shop",
            &["roles/secretmanager.secretAccessor"],
        ),
    ];
    for (flags, grants) in cases {
        let (repo, cloud) = (Sandbox::empty(), flags.split(' ').next().unwrap());
        repo.yiac(&format!(
            "init --repository team/infra --owner-id 7 --repository-id 8 --cloud {flags}"
        ))
        .exits(0);
        let render = || repo.yiac(&format!("render {cloud}/dev/bootstrap")).exits(0);
        grants
            .iter()
            .fold(render(), |outcome, grant| outcome.never_says(grant));

        // An offer is indented, and unlike a sentence it starts with a key, an item or more indentation.
        let is_offer = |line: &str| {
            ["  # inline_", "  # plan-", "  # - ", "  #   "]
                .iter()
                .any(|it| line.contains(it))
        };
        let uncomment = |line: &str| {
            if is_offer(line) {
                line.replacen("# ", "", 1)
            } else {
                line.to_owned()
            }
        };
        let file = "blueprints/bootstrap/resources.yaml";
        repo.write(
            file,
            repo.read(file)
                .lines()
                .map(|line| uncomment(line) + "\n")
                .collect::<String>(),
        );
        let root = grants
            .iter()
            .fold(render(), |outcome, grant| outcome.says(grant))
            .stdout;
        // The issuer and both roles.
        assert_eq!(
            root.matches("\"sts.amazonaws.com.cn\"").count(),
            if cloud == "aws" { 3 } else { 0 }
        );
    }
}

#[test]
fn the_azure_bootstrap_registers_container_apps_and_host_encryption() {
    let mut repo = Sandbox::empty();
    let azure = repo.azure();
    repo.env.remove("ARM_RESOURCE_PROVIDER_REGISTRATIONS");
    repo.yiac(&format!(
        "init --cloud azure --subscription {GUID} --tenant {GUID}"
    ))
    .exits(0);
    // The provider sleeps for each of the other resources.
    repo.write(
        "blueprints/bootstrap/resources.yaml",
        "outputs: {storage: !var storage}",
    )
    .write("blueprints/bootstrap/graph.yaml", "");
    repo.write(".env", crate::client_secret())
        .yiac("apply azure/dev/bootstrap --yes")
        .exits(0);
    assert_eq!(
        azure.all("registered"),
        ["encryptionathost", "microsoft.app", "microsoft.compute"]
    );
}
