//! `drift --accept` writes what was changed in the cloud into the literals that it came from, and into nothing else.

use serde_json::{Value, json};

use crate::APP;
use crate::local_aws::{CONFIG, by_hand, on_aws};

const RESOURCES: &str = "environments/lab/dev/app/resources.yaml";
const SETTINGS: &str = "environments/lab/dev/common_vars.yaml";

fn listed(report: &Value, list: &str, fields: [&str; 3]) -> Vec<String> {
    let line = |item: &Value| fields.map(|it| item[it].as_str().unwrap_or("-")).join(" ");
    report[list].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_drifted_value_returns_as_one_line_that_plans_clean() {
    let (repo, _aws) = on_aws();
    let saved = "\u{feff}# The app.\r\naws_iam_role:\r\n  task:   # runs it\r\n    trusted_services: [ec2.amazonaws.com]\r\n    \
                 max_session_duration:  3600  # an hour\r\n";
    repo.stack(APP, saved).yiac("apply --yes").exits(0);
    by_hand(
        &repo,
        "iam.update_role(RoleName='task', MaxSessionDuration=7200)",
    );
    repo.yiac("drift --accept")
        .exits(0)
        .says(&format!("accept {APP}:aws_iam_role.task  {RESOURCES}:5"))
        .says("max_session_duration: 3600 -> 7200")
        .says("Drift: 1 stack clean");
    assert_eq!(repo.read(RESOURCES), saved.replace("3600", "7200"));
    repo.yiac("plan").exits(0).says("Plan: no changes");

    // The state still has the first value, so only git can show that the second is not about to be lost.
    by_hand(
        &repo,
        "iam.update_role(RoleName='task', MaxSessionDuration=9000)",
    );
    repo.yiac("drift --accept")
        .exits(4)
        .says("Commit the file first");
    repo.commit();
    repo.yiac("drift --accept --dry-run")
        .exits(4)
        .says("7200 -> 9000")
        .says("warning: The state does not have the old value either");
    assert_eq!(repo.git("status --porcelain environments"), "");
}

const BLUEPRINT: &str = "
aws_iam_role:
  worker:
    trusted_services: [ec2.amazonaws.com]
    description: from the blueprint
    max_session_duration: !var seconds
";

const ENTRIES: &str = r#"
aws_iam_role:
  task:
    trusted_services: [ec2.amazonaws.com]
    description: !var purpose
    tags:
      Gone: soon # the old owner
      Pending: applied
      Team: !var team
      Region: !var everywhere
      Built: !sub "for-${yiac.env}"
      Ignored: mine
    inline_policies:
      read: !json
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: [s3:GetObject, s3:ListBucket], Resource: "*"}
  other: {trusted_services: [ec2.amazonaws.com], instance_profile: true, description: !var unit, tags: {Team: !var team}}
  blocked: {trusted_services: [ec2.amazonaws.com], inline_policies: {all: !json {Version: "2012-10-17", Statement: [{Effect: Allow, Action: s3:GetObject, Resource: "*"}]}}}
  waived: {trusted_services: [ec2.amazonaws.com], inline_policies: {all: !json {Version: "2012-10-17", Statement: [{Effect: Allow, Action: s3:PutBucketTagging, Resource: "*"}]}}}
  deleted: {trusted_services: [ec2.amazonaws.com]}
resource.aws_cloudwatch_log_group:
  texts: {name: texts, tags: {Kept: x}}
resource.aws_ssm_parameter:
  token: {name: token, type: SecureString, value: !secret TOKEN}
"#;

const CHANGES: &str = "
iam.update_role(RoleName='worker', Description='edited', MaxSessionDuration=7200)
iam.update_role(RoleName='task', Description='a new purpose', MaxSessionDuration=4000)
iam.untag_role(RoleName='task', TagKeys=['Gone'])
tags = {'Team': 'blue', 'Region': 'there', 'Built': 'by hand', 'Ignored': 'theirs', 'Cost': 'other', 'Added': '007',
        'DB_PASSWORD': 'guessed-hunter2', 'Note': 'is known-hunter2', 'Memo': 'is elsewhere-hunter2'}
iam.tag_role(RoleName='task', Tags=[{'Key': key, 'Value': value} for key, value in tags.items()])
grant = {'Effect': 'Allow', 'Action': ['s3:GetObject', 's3:ListBucket', 's3:PutObject'], 'Resource': '*'}
iam.put_role_policy(RoleName='task', PolicyName='read', PolicyDocument=json.dumps({'Version': '2012-10-17', 'Statement': [grant]}))
for role in 'blocked', 'waived':
    iam.put_role_policy(RoleName=role, PolicyName='all', PolicyDocument=json.dumps({'Version': '2012-10-17', 'Statement': [{**grant, 'Action': '*'}]}))
iam.tag_role(RoleName='other', Tags=[{'Key': 'OnlyTheRole', 'Value': 'x'}])
iam.update_role(RoleName='other', Description='finance')
iam.delete_role(RoleName='deleted')
boto3.client('ssm', 'eu-west-1').put_parameter(Name='token', Value='rotated-hunter2', Type='SecureString', Overwrite=True)
boto3.client('logs', 'eu-west-1').tag_log_group(logGroupName='texts', tags=json.load(open('../texts.json')))";

/// Seeded texts that YAML, HCL or a template could take for something else.
fn texts() -> Value {
    const PIECES: &str = "a~0~7~.~ ~\n~\t~'~\"~\\~ #~: ~,~- ~[~}~${x}~$${~%{~!ref ~*~&~|~null~true~no~1e3~é~\u{2028}";
    let pieces: Vec<_> = PIECES.split('~').collect();
    let mut random = fastrand::Rng::with_seed(17);
    let mut text = || -> String {
        let picks = (0..random.usize(1..5)).map(|_| pieces[random.usize(..pieces.len())]);
        picks.collect()
    };
    (0..40)
        .map(|at| (format!("{}{at}", text()), text()))
        .collect()
}

#[test]
fn only_an_environments_own_literals_are_edited_and_the_rest_is_listed() {
    let (mut repo, _aws) = on_aws();
    repo.set("TOKEN", "known-hunter2");
    repo.set("WORD", "elsewhere-hunter2");
    let shared = format!("{CONFIG}vars: {{everywhere: here}}\ncommon_tags: {{Cost: shared}}\n");
    let settings = "vars: {purpose: 'the old purpose', team: red, unit: sales}
common_tags: {Unit: !var unit}
use: {jobs: {with: {seconds: 3600}}}
waivers: [{policy: iam_wildcards, resource: aws_iam_role.waived, reason: agreed, owner: us, expires: 2099-01-01}]
drift: {ignore: [{resource: aws_iam_role.task, attributes: [tags.Ignored], reason: a tool, expires: 2099-01-01}]}\n";
    repo.write("config.yaml", &shared)
        .write(
            "blueprints/jobs/blueprint.yaml",
            "inputs: {seconds: {type: number}}",
        )
        .write("blueprints/jobs/resources.yaml", BLUEPRINT)
        .write(SETTINGS, settings)
        .write("../texts.json", texts().to_string())
        .stack(APP, ENTRIES);
    repo.yiac("apply --yes").exits(0);
    by_hand(&repo, CHANGES);
    repo.edit(RESOURCES, "Pending: applied", "Pending: not yet");
    let elsewhere = "resource.terraform_data: {a: {input: !secret WORD}}";
    repo.stack("lab/test/unscanned", elsewhere);

    let outcome = repo.yiac("drift --accept lab/dev --format json").exits(4);
    let findings = outcome.stack(APP);
    let [finding] = &listed(&findings, "findings", ["policy", "label", "waiver"])[..] else {
        panic!("{findings}")
    };
    assert!(finding.starts_with("iam_wildcards aws_iam_role.waived") && finding.contains("agreed"));
    let report = outcome.never_says("hunter2").json();
    insta::assert_snapshot!(listed(&report, "left", ["label", "attribute", "reason"]).join("\n"));
    assert_eq!(repo.read("config.yaml"), shared);
    assert_eq!(repo.read("blueprints/jobs/resources.yaml"), BLUEPRINT);
    assert_eq!(
        repo.read(SETTINGS),
        settings.replace("the old", "a new").replace("3600", "7200")
    );
    let without_texts = |file: &str| {
        let lines = file.lines().filter(|it| !it.starts_with("  texts:"));
        Vec::from_iter(lines).join("\n")
    };
    let expected = ENTRIES
        .replace("Gone: soon #", "#")
        .replace("applied", "not yet")
        .replace("mine\n", "mine\n      Added: \"007\"\n")
        .replace("s3:ListBucket]", "s3:ListBucket, s3:PutObject]")
        .replace("s3:PutBucketTagging", "\"*\"")
        .replace("  other:", "    max_session_duration: 4000\n  other:");
    assert_eq!(
        without_texts(&repo.read(RESOURCES)),
        without_texts(&expected)
    );

    let accepted = report["accepted"].as_array().unwrap().iter();
    let accepted = accepted.filter(|it| it["entry"] == "resource.aws_cloudwatch_log_group.texts");
    assert_eq!(accepted.count(), 40);
    let plan = repo.yiac(&format!(
        "plan {APP} --entry resource.aws_cloudwatch_log_group.texts --format json"
    ));
    assert_eq!(plan.exits(0).stack(APP)["changes"], json!([]));
}
