//! A stack is split in two by one pull request.

use serde_json::Value;
use yiac_test::{Outcome, Service, files};

use crate::repo::{Repo, assert_has};

const CONFIG: &str = "
backend: {type: s3, key: lab, bucket: acme-state, region: eu-west-1, use_path_style: true}
aws_accounts:
  main: {id: 123456789012, region: eu-west-1, plan_role: iac-plan, apply_role: iac-apply}
default_aws_account: main
";
const GROUP: &str = "resource.aws_security_group: {db: {name: db}}\n";

/// `from` starts each reference to the stack that has the security group, and `moved` ends each entry.
fn database(from: &str, moved: impl Fn(&str) -> String) -> String {
    format!(
        "
resource.random_password:
  db: {{length: 24, special: false{}}}
resource.aws_rds_cluster:
  orders: {{
    cluster_identifier: orders, engine: aurora-postgresql, storage_encrypted: true, master_username: orders,
    master_password: !ref resource.random_password.db.result,
    vpc_security_group_ids: [!ref '{from}resource.aws_security_group.db.id']{}}}
",
        moved("resource.random_password.db"),
        moved("resource.aws_rds_cluster.orders")
    )
}

fn reader(stack: &str) -> String {
    format!(
        "resource.terraform_data:
  login:
    triggers_replace:
      - !ref {stack}:resource.aws_rds_cluster.orders.endpoint
      - !ref {stack}:resource.random_password.db.result"
    )
}

/// Runs Python that has the client `s3`, and gives what it prints.
fn by_hand(repo: &Repo, python: &str) -> String {
    let client = "import boto3\ns3 = boto3.client('s3', 'us-east-1', aws_access_key_id='a', aws_secret_access_key='a')";
    let script = format!("{client}\n{python}");
    Outcome::of(repo.command("python").args(["-c", &script]))
        .exits(0)
        .stdout
}

#[test]
fn a_database_and_its_generated_password_move_to_a_new_stack_with_one_approval() {
    let (mut repo, aws) = (Repo::new(), Service::aws());
    repo.sandbox.reach(&aws);
    repo.write("config.yaml", CONFIG)
        .stack(
            "lab/dev/app",
            &(GROUP.to_owned() + &database("", |_| String::new())),
        )
        .stack("lab/dev/jobs", &reader("app"));
    repo.push()
        .play()
        .ends(0, "dev/app applied, dev/jobs applied");
    let earlier = aws.all("requests").len();

    let moved = |entry: &str| format!(", moved_from: 'app:{entry}'");
    repo.stack("lab/dev/app", GROUP)
        .stack("lab/dev/db", &database("app:", moved))
        .stack("lab/dev/jobs", &reader("db"));
    let mut pull = repo.pull(1);
    pull.play()
        .ends(0, "dev/app changes, dev/db changes, dev/jobs unchanged");
    let comment = repo.comment(1);
    assert_has(&comment, "Plan: 2 to move\n");
    assert_has(&comment, "moved from lab/dev/app:aws_rds_cluster.orders");
    assert!(!comment.contains("delete"), "{comment}");

    let mut merge = repo.merge(1);
    merge
        .play()
        .is_green()
        .ends(0, "dev/app applied, dev/db applied, dev/jobs unchanged")
        .says("Apply: 2 moved");
    assert_eq!(merge.jobs("apply").len(), 1);

    // Nothing but state was written, and only by the apply identity.
    for request in aws.all("requests")[earlier..]
        .iter()
        .filter(|it| it["write"] == true)
    {
        assert_eq!(request["service"], "s3", "{request}");
        assert!(
            request["role_arn"].to_string().contains("iac-apply"),
            "{request}"
        );
    }
    let state = by_hand(
        &repo,
        "print(s3.get_object(Bucket='acme-state', Key='lab/lab/dev/db/terraform.tfstate')['Body'].read().decode())",
    );
    let state: Value = serde_json::from_str(&state).unwrap();
    let mut resources = state["resources"].as_array().unwrap().iter();
    let password = resources
        .find(|it| it["type"] == "random_password")
        .unwrap();
    let password = password["instances"][0]["attributes"]["result"]
        .as_str()
        .unwrap();
    let artifacts = files(&repo.beside("artifacts"));
    let artifacts = artifacts.iter().map(|it| repo.read(it));
    for text in artifacts.chain([comment, repo.comment(1), pull.log, merge.log]) {
        assert!(!text.contains(password), "{text}");
    }
}

#[test]
fn a_revert_between_the_two_applies_neither_destroys_nor_remakes() {
    let repo = Repo::new();
    let entry = "resource.terraform_data: {a: {}}";
    repo.stack("lab/dev/old", entry);
    repo.push().play().ends(0, "dev/old applied");

    // The source hands the object over, and the destination's own round is never approved.
    let moved = "resource.terraform_data: {a: {moved_from: 'old:resource.terraform_data.a'}}";
    repo.stack("lab/dev/old", "resource.terraform_data: {b: {}}")
        .stack("lab/dev/new", moved)
        .settings("lab/dev/new", "after: [old]");
    let mut run = repo.push().until_approval();
    run.approve().apply().is("completed");

    repo.remove("lab/dev/new").stack("lab/dev/old", entry);
    repo.push()
        .play()
        .ends(3, "dev/new blocked, dev/old blocked")
        .says("This makes anew what was half moved to `lab/dev/new`");

    repo.stack("lab/dev/old", "").stack("lab/dev/new", moved);
    repo.push()
        .play()
        .ends(0, "dev/new applied, dev/old applied")
        .says("1 moved");
}

#[test]
fn a_freeze_on_the_source_alone_stops_the_destination() {
    let repo = Repo::new();
    repo.holds("dev/old", "one").push().play();
    let moved = "resource.terraform_data: {old: {input: one, moved_from: 'old:resource.terraform_data.old'}}";
    repo.stack("lab/dev/old", "").stack("lab/dev/new", moved);
    repo.settings(
        "lab/dev/old",
        "freezes: [{from: 2000-01-01, until: 2999-01-01, reason: audit}]",
    );
    repo.push()
        .play()
        .ends(3, "dev/new blocked, dev/old unchanged")
        .says("A move writes the state of `lab/dev/old` too. It is frozen");
    assert_eq!(
        [repo.applied("dev/old"), repo.applied("dev/new")],
        ["one", ""]
    );
}
