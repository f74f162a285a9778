//! The provider front changes how long a plan takes, and nothing else.

use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox, Service, binary, files, tools};

use crate::{APP, ENGINES, app, root};

const SWITCH: &str = "YIAC_PROVIDER_FRONT";
/// What `--verbose` says when the front runs a provider, and when it gives up.
const STARTED: &str = "starting the provider";
const LEFT: &str = "without the provider front";

/// Aliases in two accounts, an import, a move, a function, an ephemeral value, and a provider of protocol 6.
const EVERYTHING: &str = r#"
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}
provider "aws" {}
provider "aws" {
  alias = "other"
  assume_role { role_arn = "arn:aws:iam::222222222222:role/other" }
}
ephemeral "random_password" "a" { length = 9 }
resource "aws_ssm_parameter" "own" {
  name             = "own"
  type             = "SecureString"
  value_wo         = ephemeral.random_password.a.result
  value_wo_version = 1
}
resource "aws_cloudwatch_log_group" "other" {
  provider = aws.other
  name     = "of-${provider::aws::arn_parse(aws_ssm_parameter.own.arn).account_id}"
}
import {
  to = random_integer.found
  id = "5,1,9"
}
resource "random_integer" "found" {
  min = 1
  max = 9
}
moved {
  from = random_pet.old
  to   = random_pet.new
}
resource "random_pet" "new" {}
data "helm_template" "a" {
  name  = "a"
  chart = "./chart"
  set   = [{ name = "size", value = random_integer.found.result }]
}
output "manifest" { value = data.helm_template.a.manifest }
"#;

const PROVIDERS: [(&str, &str); 3] = [("aws", "6.46.0"), ("helm", "3.1.2"), ("random", "3.9.0")];

fn registry(engine: &str) -> &str {
    match engine.contains("terraform") {
        true => "registry.terraform.io",
        false => "registry.opentofu.org",
    }
}

/// A lock file with no hashes, since those of the test builds differ by platform.
fn lock(engine: &str, providers: &[(&str, &str)]) -> String {
    let host = registry(engine);
    let block = |(name, version): &(&str, &str)| {
        format!("provider \"{host}/hashicorp/{name}\" {{\n  version = \"{version}\"\n}}\n")
    };
    providers.iter().map(block).collect()
}

fn on_aws(repo: &mut Sandbox, aws: &Service, region: &str) {
    repo.reach(aws);
    repo.set("AWS_ACCESS_KEY_ID", "local");
    repo.set("AWS_SECRET_ACCESS_KEY", "local");
    repo.set("AWS_REGION", region);
}

/// A state with a resource to move, and one whose type the code no longer names.
fn earlier_state(engine: &str) -> String {
    let resource = |provider: &str, kind: &str, attributes: Value| {
        let provider = format!("provider[\"{}/hashicorp/{provider}\"]", registry(engine));
        let instances = [json!({ "schema_version": 0, "attributes": attributes })];
        json!({ "mode": "managed", "type": kind, "name": "old", "provider": provider, "instances": instances })
    };
    let resources = [
        resource(
            "random",
            "random_pet",
            json!({"id": "a-b", "length": 2, "separator": "-"}),
        ),
        resource(
            "aws",
            "aws_iam_group",
            json!({"id": "gone", "name": "gone"}),
        ),
    ];
    json!({ "version": 4, "serial": 1, "lineage": "a", "resources": resources }).to_string()
}

#[test]
fn plans_and_applied_state_are_the_same_with_and_without_it() {
    let aws = Service::aws();
    let mut regions = ["eu-west-1", "eu-west-2", "us-west-1", "us-west-2"].into_iter();
    for (engine, program) in ENGINES.into_iter().zip(["tofu", "terraform"]) {
        let [with, without] = ["on", "off"].map(|switch| {
            let (mut repo, region) = (root(engine, EVERYTHING), regions.next().unwrap());
            on_aws(&mut repo, &aws, region);
            repo.set(SWITCH, switch);
            repo.write("app/.terraform.lock.hcl", lock(engine, &PROVIDERS))
                .write("app/terraform.tfstate", earlier_state(engine))
                .write(
                    "app/chart/Chart.yaml",
                    "{apiVersion: v2, name: a, version: 1.0.0}",
                )
                .write(
                    "app/chart/templates/a.yaml",
                    "kind: A\nsize: {{ .Values.size }}",
                );
            let keep = r#"[ "$2" = show ] && { "$real" "$@" | tee "$HOME/plan.json"; exit; }"#;
            repo.wrap(program, keep);
            let applied = repo.yiac("apply --yes --verbose").exits(0).never_says(LEFT);
            assert_eq!(applied.stderr.contains(STARTED), switch == "on");
            let read = |path| {
                serde_json::from_str::<Value>(&repo.read(path).replace(region, "REGION")).unwrap()
            };
            let (mut plan, state) = (read("../home/plan.json"), read("app/terraform.tfstate"));
            plan["timestamp"].take();
            // The engines list these in no fixed order.
            let relevant = plan["relevant_attributes"].as_array_mut().unwrap();
            relevant.sort_by_key(Value::to_string);
            (plan, state["resources"].clone(), state["outputs"].clone())
        });
        assert_eq!(with, without);
        let (resources, outputs) = (with.1.to_string(), with.2.to_string());
        assert!(
            resources.contains(":222222222222:log-group:of-123456789012"),
            "{resources}"
        );
        assert!(outputs.contains("size: 5"), "{outputs}");
    }
}

#[test]
fn a_units_providers_get_the_role_that_terragrunt_assumes() {
    let (aws, mut repo) = (Service::aws(), Sandbox::empty());
    on_aws(&mut repo, &aws, "eu-west-1");
    let unit = r#"
iam_role = "arn:aws:iam::222222222222:role/unit"
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_terragrunt_dir()}/../../state/unit.tfstate" }
}"#;
    repo.write(
        "config.yaml",
        "stacks: [{path: app, environment: dev, kind: terragrunt}]",
    )
    .write("app/terragrunt.hcl", unit)
    .write(
        "app/main.tf",
        "resource \"aws_cloudwatch_log_group\" \"a\" { name = \"a\" }",
    );
    // With no lock file at first, and then with one.
    repo.yiac("apply --yes --verbose")
        .exits(0)
        .says(STARTED)
        .never_says(LEFT);
    assert!(
        repo.read("../state/unit.tfstate")
            .contains(":222222222222:log-group:a")
    );
    repo.write("app/.terraform.lock.hcl", lock(ENGINES[0], &PROVIDERS[..1]));
    let plan = repo
        .yiac("plan --verbose")
        .exits(0)
        .says(STARTED)
        .never_says(LEFT);
    repo.set(SWITCH, "off");
    assert_eq!(repo.yiac("plan").says("no changes").stdout, plan.stdout);
}

/// Starts to apply a queue, which takes its provider half a minute, and waits until the queue exists.
fn start_slow_apply(aws: &Service, switch: &str, name: &str) -> (Sandbox, Child) {
    let mut repo = app(&format!(
        "resource.random_pet: {{first: {{}}}}\nresource.aws_sqs_queue: {{slow: {{name: {name}, sqs_managed_sse_enabled: true, depends_on: [resource.random_pet.first]}}}}"
    ));
    on_aws(&mut repo, aws, "eu-west-1");
    repo.set(SWITCH, switch);
    let before = aws.all("requests").len();
    let mut command = repo.command(binary());
    let command = command.args(["apply", "--yes"]).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let is_waiting = |request: &Value| request["action"] == "GetQueueAttributes";
    while !aws.all("requests")[before..].iter().any(is_waiting) {
        assert!(
            child.try_wait().unwrap().is_none(),
            "{}",
            Outcome::from(child.wait_with_output().unwrap())
        );
        std::thread::sleep(Duration::from_millis(100));
    }
    (repo, child)
}

/// The AWS providers that run for this consumer.
fn aws_providers(repo: &Sandbox) -> Vec<Pid> {
    let own = |process: std::fs::DirEntry| {
        let link = |name| std::fs::read_link(process.path().join(name)).ok();
        let is_aws = link("exe")?
            .to_string_lossy()
            .contains("terraform-provider-aws");
        let pid = Pid::from_raw(process.file_name().to_str()?.parse().ok()?);
        pid.filter(|_| is_aws && link("cwd").is_some_and(|it| it.starts_with(&repo.root)))
    };
    std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(own)
        .collect()
}

/// Each resource of the stack's state, with its status.
fn saved(repo: &Sandbox) -> Vec<String> {
    let state = repo.read(format!("../state/lab/{APP}/terraform.tfstate"));
    let state: Value = serde_json::from_str(&state).unwrap();
    let all = state["resources"].as_array().unwrap().iter();
    let kept = all.filter(|it| !it["instances"][0].is_null());
    kept.map(|it| format!("{} {}", it["name"], it["instances"][0]["status"]))
        .collect()
}

#[test]
fn an_interrupted_apply_saves_the_same_state() {
    let aws = Service::aws();
    for switch in ["on", "off"] {
        let (repo, child) = start_slow_apply(&aws, switch, switch);
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        Outcome::from(child.wait_with_output().unwrap())
            .exits(1)
            .says("stopped part way");
        assert_eq!(saved(&repo), [r#""slow" "tainted""#, r#""first" null"#]);
        assert_eq!(aws_providers(&repo), []);
        repo.assert_tidy();
    }
}

#[test]
fn an_apply_whose_provider_dies_saves_the_same_state_and_is_not_repeated() {
    let aws = Service::aws();
    for switch in ["on", "off"] {
        let (repo, child) = start_slow_apply(&aws, switch, switch);
        for provider in aws_providers(&repo) {
            kill_process(provider, Signal::KILL).unwrap();
        }
        let failed = Outcome::from(child.wait_with_output().unwrap()).exits(1);
        let failed = failed.says("Plugin did not respond");
        assert_eq!(saved(&repo), [r#""first" null"#]);
        if switch == "on" {
            failed.says("hashicorp/aws crashed").says("SIGKILL");
        }
    }
    let creates = aws
        .all("requests")
        .into_iter()
        .filter(|it| it["action"] == "CreateQueue");
    assert_eq!(creates.count(), 2);
}

const PET: &str = "resource \"random_pet\" \"a\" {}\n";

fn locked_root(engine: &str, code: &str) -> Sandbox {
    let repo = root(engine, code);
    repo.write("app/.terraform.lock.hcl", lock(engine, &PROVIDERS[2..]));
    repo
}

#[test]
fn a_provider_is_still_held_to_the_lock_file_and_to_the_codes_constraints() {
    for engine in ENGINES {
        let repo = locked_root(engine, &format!("{PET}module \"a\" {{ source = \"./a\" }}"));
        let needs = |versions| {
            format!(
                "terraform {{\n required_providers {{\n random = {{ version = \"{versions}\" }}\n }}\n}}"
            )
        };
        repo.write("app/a/main.tf", needs("~> 3.1"));
        repo.yiac("plan --verbose")
            .exits(0)
            .says(STARTED)
            .never_says(LEFT);
        repo.write("app/a/main.tf", needs("< 3.9"));
        repo.yiac("plan")
            .exits(1)
            .says("does not match configured version constraint");

        repo.write("app/a/main.tf", "");
        let wrong = format!("  hashes = [\"h1:{}=\"]\n}}", "A".repeat(43));
        repo.edit("app/.terraform.lock.hcl", "}", &wrong);
        repo.yiac("plan --verbose")
            .exits(1)
            .says("checksums")
            .never_says(STARTED);
    }
}

#[test]
fn a_plan_that_it_cannot_serve_runs_without_it() {
    let mut repo = locked_root(ENGINES[0], PET);
    let expected = repo.yiac("plan").exits(0).stdout;
    // As for an engine in a container, which has the variable and not the sockets.
    let elsewhere = r#"[ -z "$TF_REATTACH_PROVIDERS" ] || TF_REATTACH_PROVIDERS=$(echo "$TF_REATTACH_PROVIDERS" | sed s/yiac-/none-/)"#;
    repo.wrap("tofu", elsewhere);
    assert_eq!(
        repo.yiac("plan --verbose").exits(0).says(LEFT).stdout,
        expected
    );
    repo.yiac("apply --yes").exits(0).says("1 created");
    assert_eq!(
        repo.read("app/.terraform.lock.hcl"),
        lock(ENGINES[0], &PROVIDERS[2..])
    );
}

#[test]
fn a_provisioner_never_meets_it() {
    let step = "resource \"terraform_data\" \"a\" {\n provisioner \"local-exec\" { command = \"env > ../env\" }\n}";
    let repo = locked_root(ENGINES[0], &format!("{PET}{step}"));
    repo.yiac("plan --verbose")
        .exits(0)
        .says(STARTED)
        .never_says(LEFT);
    repo.yiac("apply --yes").exits(0).says("2 created");
    assert!(!repo.read("env").contains("TF_REATTACH_PROVIDERS"));
}

#[test]
fn a_users_own_build_of_a_provider_is_the_one_that_runs() {
    let mut repo = app("resource.random_pet: {a: {}}");
    let own = files(&tools().join("plugins/registry.opentofu.org/hashicorp/random")).remove(0);
    let overrides = format!(
        "provider_installation {{\n dev_overrides {{ \"hashicorp/random\" = {:?} }}",
        own.parent().unwrap()
    );
    repo.yiac("plan --verbose").exits(0).says(STARTED);
    let mirror = repo.read(tools().join("mirror.tfrc"));
    repo.write(
        "../own.tfrc",
        mirror.replace("provider_installation {", &overrides),
    );
    repo.set("TF_CLI_CONFIG_FILE", repo.beside("own.tfrc"));
    repo.yiac("plan --verbose").exits(0).never_says(STARTED);
}

#[test]
fn a_recording_that_is_damaged_or_restored_is_made_again() {
    let mut repo = app("resource.random_password: {a: {length: 9}}");
    repo.set("YIAC_CACHE_DIR", repo.beside("store"));
    let plan = repo.yiac("plan").exits(0).stdout;
    let stored = |name| {
        files(&repo.beside("store"))
            .into_iter()
            .find(|it| it.ends_with(name))
    };
    let (recording, stamp) = (stored("recording").unwrap(), stored("stamp").unwrap());
    let whole = std::fs::read(&recording).unwrap();
    let is_made_again = |bytes: &[u8]| {
        std::fs::remove_file(&recording).unwrap();
        std::fs::write(&recording, bytes).unwrap();
        assert_eq!(
            repo.yiac("plan --verbose").exits(0).never_says(LEFT).stdout,
            plan
        );
        assert_eq!(std::fs::read(&recording).unwrap().len(), whole.len());
    };
    is_made_again(&whole[..whole.len() / 2]);
    // A cache may hold one that reads well, and is not the provider's.
    std::fs::write(stamp, "from another machine").unwrap();
    is_made_again(&[&whole[..], &whole[..]].concat());
}

/// Drops what the engine prints of a schema and nothing reads.
fn essentials(schema: &mut Value) {
    let Some(fields) = schema.as_object_mut() else {
        return;
    };
    let is_read = [
        "type",
        "required",
        "optional",
        "sensitive",
        "nesting_mode",
        "min_items",
    ];
    fields.values_mut().for_each(essentials);
    fields.retain(|name, value| match value {
        Value::Object(inner) => !inner.is_empty(),
        _ => is_read.contains(&name.as_str()) && *value != 0,
    });
}

#[test]
fn a_recorded_schema_checks_entries_as_the_engines_own_does() {
    let [with, without] = ["on", "off"].map(|switch| {
        let mut repo = app("resource.helm_release: {a: {name: a, chart: a}}\nresource.github_team: {a: {name: a}}");
        repo.set("YIAC_CACHE_DIR", repo.beside("store"));
        repo.set(SWITCH, switch);
        repo.settings(APP, "providers: {helm: {source: hashicorp/helm, version: 3.1.2}}\noverride_versions: {github: {version: 5.45.0, reason: r}}");
        repo.yiac("validate").exits(0);
        let indexes = files(&repo.beside("store/schemas")).into_iter().map(|it| repo.read(it));
        let indexes: String = indexes.collect();
        let read = |(kind, block): (&str, &str)| {
            let mut block: Value = serde_json::from_str(block).unwrap();
            essentials(&mut block);
            (kind.to_owned(), block)
        };
        Value::from_iter(indexes.lines().filter_map(|it| it.split_once(' ')).map(read))
    });
    assert_eq!(with, without);
    assert_eq!(
        with["resource.helm_release"]["attributes"]["set"]["nested_type"]["nesting_mode"],
        "list"
    );
    assert!(with["resource.github_repository"]["block_types"]["pages"].is_object());
}
