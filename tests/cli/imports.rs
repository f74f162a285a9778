//! An import loses nothing: not a module's other resources, and not an object that another stack deletes.

use yiac_test::{Sandbox, files, project};

use crate::local_aws::{CONFIG, by_hand, on_aws};
use crate::{APP, app};

const DICE: &str = r#"
resource "random_integer" "this" {
  count = true ? 1 : 0
  min   = 1
  max   = 9
}
resource "random_integer" "twin" {
  for_each = toset(["a"])
  min      = 1
  max      = 20
}
resource "random_integer" "loose" {
  min = 1
  max = 30
}
"#;

const LEGACY: &str = "
s3.create_bucket(Bucket='legacy', CreateBucketConfiguration={'LocationConstraint': 'eu-west-1'})
grant = {'Sid': 'Partner', 'Effect': 'Allow', 'Principal': {'AWS': '210987654321'}, 'Action': 's3:GetObject', 'Resource': 'arn:aws:s3:::legacy/*'}
s3.put_bucket_policy(Bucket='legacy', Policy=json.dumps({'Version': '2012-10-17', 'Statement': [grant]}))
iam.create_role(RoleName='task', AssumeRolePolicyDocument='{\"Version\": \"2012-10-17\", \"Statement\": []}')
grant = {'Effect': 'Allow', 'Action': 'sqs:PurgeQueue', 'Resource': '*'}
iam.put_role_policy(RoleName='task', PolicyName='queue', PolicyDocument=json.dumps({'Version': '2012-10-17', 'Statement': [grant]}))";

const LEGACY_ENTRIES: &str = "
aws_s3_bucket: {legacy: {import_id: legacy}}
aws_iam_role:
  task:
    import_id: task
    trusted_services: [ec2.amazonaws.com]
    inline_policies:
      queue: &policy !json {Version: '2012-10-17', Statement: [{Effect: Allow, Action: 'sqs:ListQueues', Resource: '*'}]}
      fresh: *policy";

#[test]
fn the_plan_shows_what_a_catalog_entry_would_overwrite_and_creates_what_is_absent() {
    let (repo, _aws) = on_aws();
    by_hand(&repo, LEGACY);
    repo.stack(APP, LEGACY_ENTRIES);
    // Each engine has its own words for an object that does not exist.
    for (engine, command) in [("terraform", "plan"), ("opentofu", "apply --yes")] {
        let outcome = repo
            .write("config.yaml", format!("{CONFIG}engine: {{name: {engine}}}"))
            .yiac(command)
            .exits(0);
        let lost: Vec<_> = outcome
            .stdout
            .lines()
            .filter(|line| line.trim_start().starts_with('-'))
            .collect();
        for text in ["Partner", "sqs:PurgeQueue"] {
            assert!(lost.iter().any(|line| line.contains(text)), "{outcome}");
        }
        outcome
            .says("update aws_s3_bucket.legacy (aws_s3_bucket_policy), imported from legacy")
            .says("create aws_s3_bucket.legacy (aws_s3_bucket_public_access_block)")
            .says("create aws_iam_role.task (aws_iam_role_policy[\"fresh\"])");
    }
    assert_eq!(
        by_hand(
            &repo,
            "print(*sorted(iam.list_role_policies(RoleName='task')['PolicyNames']))"
        ),
        "fresh queue"
    );
}

#[test]
fn a_consumers_module_says_how_or_the_plan_is_blocked_until_the_entry_does() {
    let repo = app("dice: {a: {import_id: '5,1,9'}}");
    repo.write("modules/dice/main.tf", DICE);
    let manifest =
        |rules: &str| repo.write("modules/dice/module.yaml", format!("imports: {{{rules}}}"));
    manifest("random_integer.twn: create")
        .yiac("validate")
        .exits(2)
        .says("did you mean `random_integer.twin`?");
    manifest("random_integer.twin: '${id}'")
        .yiac("validate")
        .exits(2)
        .says("not a way to import");

    let outcome = manifest("random_integer.twin: '${main.result},${self.min},${self.max}'")
        .yiac("apply --yes")
        .exits(3);
    let outcome =
        outcome.says("`random_integer.loose` of `dice.a` would be created, but may exist already");
    outcome
        .says("`'random_integer.loose': create`")
        .says("resources.yaml:1")
        .never_says("twin");

    repo.stack(
        APP,
        "dice: {a: {import_id: {random_integer.this: '5,1,9', random_integer.loose: create}}}",
    );
    repo.yiac("apply --yes")
        .exits(0)
        .says("imported from 5,1,20")
        .says("Apply: 1 created, 2 imported");
    // What the entry gains later is new, though `import_id` is still there.
    repo.write(
        "modules/dice/more.tf",
        "resource \"terraform_data\" \"more\" {}",
    );
    repo.yiac("plan").exits(0).says("Plan: 1 to create");
}

#[test]
fn a_called_module_and_a_resource_that_moves_into_a_module_get_the_rules_too() {
    let repo = app("resource.random_integer: {raw: {min: 1, max: 9, import_id: '7,1,9'}}");
    repo.yiac("apply --yes").exits(0);
    repo.write(
        "modules/dice/main.tf",
        DICE.replace("count = true ? 1 : 0", ""),
    );
    let rules =
        "imports: {random_integer.twin: '${main.result},1,20', random_integer.loose: create}";
    repo.write("modules/dice/module.yaml", rules);
    repo.write(
        "modules/cup/main.tf",
        "module \"dice\" { source = \"../dice\" }",
    );
    let moved = "dice: {a: {moved_from: resource.random_integer.raw}}";
    repo.stack(
        APP,
        &format!(
            "{moved}\ncup: {{b: {{import_id: {{module.dice.random_integer.this: '3,1,9'}}}}}}"
        ),
    );
    repo.yiac("plan")
        .exits(0)
        .says("imported from 7,1,20")
        .says("imported from 3,1,20");
}

#[test]
fn every_catalog_module_says_how_each_of_its_other_resources_is_imported() {
    let listed = Sandbox::empty();
    let manifests = files(&project().join("modules"))
        .into_iter()
        .filter(|it| it.ends_with("module.yaml"));
    let mut count = 0;
    for manifest in manifests {
        let name = manifest
            .parent()
            .unwrap()
            .file_name()
            .unwrap()
            .to_str()
            .unwrap();
        let manual = listed
            .yiac(&format!("modules show {name} --format json"))
            .exits(0)
            .json();
        let resources = manual["modules"][0]["resources"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it.as_str().unwrap());
        let mut named_this = resources.clone().filter(|it| it.ends_with(".this"));
        let main = match (named_this.next(), named_this.next()) {
            (Some(only), None) => only.to_owned(),
            _ => format!("{name}.this"),
        };
        for resource in resources.filter(|it| *it != main) {
            assert!(
                listed
                    .read(&manifest)
                    .contains(&format!("\n  {resource}: ")),
                "{name} lacks {resource}"
            );
            count += 1;
        }
    }
    assert!(count > 50, "only {count} resources were checked");
}

/// The stack `lab/dev/old` has applied a `random_id`, whose ID is `abcd`, and no longer declares it.
fn deleting() -> Sandbox {
    let repo = Sandbox::local();
    repo.stack(
        "lab/dev/old",
        "resource.random_id: {n: {byte_length: 3, import_id: abcd}}",
    )
    .yiac("apply --yes")
    .exits(0);
    repo.stack("lab/dev/old", "");
    repo
}

#[test]
fn importing_what_another_stack_deletes_is_refused_in_any_order() {
    let repo = deleting();
    // Only a plan can tell this ID.
    repo.stack(
        "lab/dev/new",
        "resource.random_id: {m: {byte_length: 3, import_id: !join [ab, cd]}}",
    );
    let deletes = "This deletes what `lab/dev/new` imports as `resource.random_id.m`";
    repo.yiac("plan")
        .exits(3)
        .says(deletes)
        .says("This imports what `lab/dev/old` deletes as `resource.random_id.n`");
    repo.yiac("apply --yes")
        .exits(3)
        .says(deletes)
        .says("2 stacks blocked");
    repo.settings("lab/dev/new", "after: [old]")
        .yiac("apply --yes")
        .exits(3)
        .says(deletes);
    repo.settings("lab/dev/new", "")
        .settings("lab/dev/old", "after: [new]")
        .yiac("apply --yes")
        .exits(3)
        .says(deletes);
    repo.stack("lab/dev/old", "forget: [resource.random_id.n]")
        .yiac("apply --yes")
        .exits(0)
        .says("1 forgotten");
}

#[test]
fn a_plain_import_id_protects_its_object_from_a_run_that_leaves_its_stack_out() {
    let repo = deleting();
    let entry = "resource.random_id: {m: {byte_length: 3, import_id: abcd}}";
    repo.stack("lab/qa/new", entry)
        .yiac("plan lab/dev/old")
        .exits(0)
        .says("1 to delete");
    repo.stack("lab/dev/new", entry)
        .yiac("apply --yes lab/dev/old")
        .exits(3)
        .says("List this entry under `forget`");
    repo.stack("lab/dev/new", "").stack("lab/dev/old", entry);
    repo.yiac("apply --yes lab/dev/old")
        .exits(3)
        .says("Give that entry a `moved_from` instead");
}
