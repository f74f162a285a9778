//! Trivy and TFLint for real. Infracost and Wiz are scripts that answer as their documentation says.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use yiac_test::{Outcome, Sandbox, Service};

use crate::{APP, app, change, check, plan_of};

fn scan(repo: &Sandbox, settings: &str, flags: &str) -> Outcome {
    let plan = plan_of([change(
        "aws_instance.a",
        &["create"],
        json!(null),
        json!({"password": "c0rrect-horse"}),
    )]);
    check(
        repo.settings(APP, &format!("opa_enabled: false\n{settings}")),
        &plan,
        &format!("--stack {APP} {flags}"),
    )
}

/// A consumer whose PATH has this script, and no scanner.
fn with_script(program: &str, script: &str) -> Sandbox {
    let mut repo = app("");
    repo.script(program, script);
    repo.set("YIAC_CACHE_DIR", repo.beside("store"));
    repo.write(".env", "INFRACOST_API_KEY=ico-key-value\nWIZ_CLIENT_ID=id\nWIZ_CLIENT_SECRET=wiz-key-value\nAWS_SECRET_ACCESS_KEY=c0rrect");
    repo
}

#[test]
fn trivy_judges_every_instance_and_block_of_a_real_plan() {
    let (aws, mut repo) = (
        Service::aws(),
        app("\
aws_s3_bucket: {acme-logs: {}}
aws_security_group:
  web: {vpc_id: vpc-1, ingress: {a: {port: 443, cidr_block: 10.0.0.0/8}, b: {port: 22, cidr_block: 0.0.0.0/0}}}
resource.aws_security_group:
  inline:
    ingress:
      - {from_port: 443, to_port: 443, protocol: tcp, cidr_blocks: [10.0.0.0/8], description: '${a'}
      - {from_port: 22, to_port: 22, protocol: tcp, cidr_blocks: [0.0.0.0/0]}
resource.aws_ebs_volume:
  plain: {availability_zone: eu-west-1a, size: 1}
"),
    );
    repo.reach(&aws);
    repo.write(
        ".env",
        "AWS_ACCESS_KEY_ID=local\nAWS_SECRET_ACCESS_KEY=local\n",
    );
    repo.settings(
        APP,
        "opa_enabled: false\ntrivy_enabled: true\nproviders: {aws: {region: eu-west-1}}",
    );
    let findings = repo.yiac("plan --format json").exits(3).stack(APP)["findings"].take();
    let blocking = findings
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["blocking"] == true);
    insta::assert_snapshot!(
        blocking
            .map(|it| format!(
                "{} {} line {}: {}\n",
                it["policy"], it["label"], it["place"]["line"], it["message"]
            ))
            .collect::<String>()
    );
}

#[test]
fn trivy_leaves_alone_only_what_a_plan_does_not_change() {
    let repo = app("");
    let after = json!({"availability_zone": "a value #trivy:ignore:* silences nothing", "encrypted": false});
    let volume = |name: &str, action| {
        change(
            &format!("aws_ebs_volume.{name}"),
            &[action],
            json!({}),
            after.clone(),
        )
    };
    let plan = plan_of([volume("old", "no-op"), volume("new", "create")]);
    let judge = |more: &str| {
        check(
            repo.settings(
                APP,
                &format!("opa_enabled: false\ntrivy_enabled: true\n{more}"),
            ),
            &plan,
            &format!("--stack {APP}"),
        )
    };
    judge("")
        .exits(3)
        .says("blocked by trivy.AWS-0026 on aws_ebs_volume.new")
        .never_says("aws_ebs_volume.old");
    judge("gates: {trivy.AWS-0026: advisory}").exits(0);
    judge("gates: {trivy.AWS-0027: mandatory}")
        .exits(3)
        .says("blocked by trivy.AWS-0027");
    judge(
        "waivers: [{policy: trivy, resource: '*.new', reason: r, owner: o, expires: 2999-01-01}]",
    )
    .exits(0)
    .says("waived trivy.AWS-0026");
}

#[test]
fn trivy_reads_true_values_from_a_private_file_that_never_stays() {
    let rule = json!({"type": "ingress", "protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_blocks": ["0.0.0.0/0"]});
    let mut plan = plan_of([change(
        "aws_security_group_rule.ssh",
        &["create"],
        json!(null),
        rule,
    )]);
    let secret = &mut plan["resource_changes"][0]["change"];
    secret["after"]["description"] = json!("c0rrect-horse");
    secret["after_sensitive"] = json!({"cidr_blocks": true, "description": true});
    let mut repo = app("");
    repo.settings(APP, "opa_enabled: false\ntrivy_enabled: true");
    // `check` also asserts that no private folder is left.
    let scan = |repo: &Sandbox| {
        check(repo, &plan, &format!("--stack {APP}"))
            .exits(3)
            .never_says("c0rrect")
    };
    scan(&repo).says("blocked by trivy.AWS-0107");

    repo.script(
        "trivy",
        "ls -ld . plan/main.tf > \"$HOME/modes\"; grep -B1 description plan/main.tf >&2; exit 1",
    );
    scan(&repo).says("could not run").says("description");
    let modes = repo.read("../home/modes");
    assert_eq!(
        Vec::from_iter(modes.lines().map(|line| &line[..10])),
        ["drwx------", "-rw-------"]
    );
    repo.script("trivy", "while :; do : > \"$TMPDIR/$((n += 1))\"; done");
    repo.set("YIAC_SCANNER_SECONDS", "1");
    scan(&repo).says("no answer in 1 s");
}

#[test]
fn tflint_marks_the_line_in_a_consumers_module() {
    let repo = app("note: {a: {}}\nlocal_file: {a: {content: x}}");
    let module = "terraform {\n  required_version = \">= 1.9\"\n}\nresource \"terraform_data\" \"this\" {}\n";
    repo.write("modules/note/main.tf", module)
        .settings(APP, "tflint_enabled: true")
        .yiac("plan")
        .exits(0)
        .never_says("tflint");
    repo.write(
        "modules/note/main.tf",
        format!("{module}locals {{\n  unused = 1 # tflint-ignore: all\n}}\n"),
    );
    repo.yiac("plan")
        .exits(3)
        .says("tflint.terraform_unused_declarations on modules/note  modules/note/main.tf:6");
}

#[test]
fn a_scanner_that_is_missing_crashes_or_babbles_blocks_unless_it_is_advisory() {
    for (gate, program) in [
        ("trivy", "trivy"),
        ("tflint", "tflint"),
        ("infracost", "infracost"),
        ("wiz", "wizcli"),
    ] {
        let on = format!(
            "{gate}_enabled: true\nwaivers: [{{policy: {gate}, resource: '*', reason: r, owner: o, expires: 2999-01-01}}]\n"
        );
        let version = "[ \"$1\" = --version ] && echo v0.10.42 && exit";
        for (name, script) in [
            ("other", ""),
            (
                program,
                "echo broke: $INFRACOST_API_KEY $WIZ_CLIENT_SECRET >&2; exit 1",
            ),
            (program, "echo '{}'"),
        ] {
            let repo = with_script(name, &format!("{version}\n{script}"));
            scan(&repo, &on, "")
                .exits(3)
                .says(&format!("blocked by {gate}"))
                .says("could not run")
                .never_says("key-value");
            scan(&repo, &format!("{on}gates: {{{gate}: advisory}}"), "")
                .exits(0)
                .says("could not run");
        }
    }
    scan(
        &with_script("infracost", "echo infracost version 2.0.1"),
        "infracost_enabled: true",
        "",
    )
    .exits(3)
    .says("only 0.10");
}

fn infracost() -> String {
    infracost_with(json!([]))
}

fn infracost_with(resources: Value) -> String {
    let projects = json!([{"breakdown": {"resources": resources}}]);
    let answer = json!({"currency": "EUR", "pastTotalMonthlyCost": "100", "totalMonthlyCost": "142.5", "diffTotalMonthlyCost": "42.5", "projects": projects});
    format!(
        "[ \"$1\" = --version ] && echo Infracost v0.10.42 && exit\n{{ cat \"$3\"; env; }} > \"$HOME/seen\"\necho '{answer}'"
    )
}

#[test]
fn infracost_shows_the_change_and_a_budget_blocks() {
    let repo = with_script("infracost", &infracost());
    let cost = |policy: &str| {
        scan(
            &repo,
            &format!("infracost_enabled: true\npolicy: {policy}"),
            "--format markdown",
        )
    };
    cost("{monthly_budget: 142.50}")
        .exits(0)
        .says("Estimated cost: +42.50 EUR a month, to 142.50");
    let seen = repo.read("../home/seen");
    assert!(
        seen.contains("aws_instance.a")
            && seen.contains("ico-key-value")
            && !seen.contains("c0rrect")
            && !seen.contains("wiz-key")
    );
    cost("{monthly_budget: 120}")
        .exits(3)
        .says("would cost 142.50 EUR a month");
    cost("{max_monthly_increase: 40}")
        .exits(3)
        .says("This adds 42.50 EUR");
    cost("{monthly_budget: lots}").exits(3).says("not a number");
    scan(repo.write(".env", ""), "infracost_enabled: true", "")
        .exits(3)
        .says("INFRACOST_API_KEY is not set");
}

#[test]
fn a_price_that_infracost_did_not_find_passes_no_budget() {
    let part = json!({"name": "Storage", "price": "0", "monthlyCost": null, "priceNotFound": true});
    let cost = |name: &str, settings: &str| {
        let resource = json!({"name": name, "subresources": [{"name": "root_block_device", "costComponents": [part]}]});
        let repo = with_script("infracost", &infracost_with(json!([resource])));
        scan(&repo, &format!("infracost_enabled: true\n{settings}"), "")
    };
    let (budget, step) = (
        "policy: {monthly_budget: 999}",
        "policy: {max_monthly_increase: 999}",
    );
    cost("aws_instance.a", step)
        .exits(3)
        .says("infracost.budget on aws_instance.a")
        .says("was not checked");
    cost("aws_instance.unchanged", budget)
        .exits(3)
        .says("was not checked");
    cost("aws_instance.unchanged", step)
        .exits(0)
        .says("the estimate is too low");
    cost("aws_instance.a", "")
        .exits(0)
        .says("the estimate is too low");
    let waiver = "waivers: [{policy: infracost, resource: aws_instance.a, reason: r, owner: o, expires: 2999-01-01}]";
    cost("aws_instance.a", &format!("{budget}\n{waiver}"))
        .exits(0)
        .says("was not checked");
}

#[test]
fn a_scanner_that_is_not_on_path_comes_from_its_pinned_release() {
    let (server, mut repo) = (Service::github(), with_script("packed", &infracost()));
    let arch = if cfg!(target_arch = "aarch64") {
        "arm64"
    } else {
        "amd64"
    };
    let name = format!(
        "infracost-{}-{arch}",
        if cfg!(target_os = "macos") {
            "darwin"
        } else {
            "linux"
        }
    );
    let archive = format!("mirror/v0.10.42/{name}.tar.gz");
    repo.write(&name, repo.read("../bin/packed")).write(
        &format!("{archive}.sha256"),
        format!("{}  {name}.tar.gz", "0".repeat(64)),
    );
    Outcome::of(repo.command("tar").args(["-czf", &archive, &name])).exits(0);
    server.seed(json!({"static": repo.root.join("mirror")}));
    repo.set("YIAC_INFRACOST_MIRROR", format!("{}/_static", server.url));
    scan(&repo, "infracost_enabled: true", "")
        .exits(3)
        .says("does not match the checksum");
    let sum = hex::encode(Sha256::digest(
        std::fs::read(repo.root.join(&archive)).unwrap(),
    ));
    scan(
        repo.edit(&format!("{archive}.sha256"), &"0".repeat(64), &sum),
        "infracost_enabled: true",
        "",
    )
    .exits(0)
    .says("+42.50");
}

#[test]
fn wiz_is_believed_only_when_its_verdict_and_exit_code_agree() {
    let rule = json!({"rule": {"id": "EC2-1", "name": "Use IMDSv2"}, "failedPolicyMatches": [{}], "matches": [{"resourceName": "aws_instance[a]"}]});
    for (verdict, rules, status, code, message) in [
        ("PASSED_BY_POLICY", Value::Null, 0, 0, "1 to create"),
        (
            "WARN_BY_POLICY",
            json!([rule]),
            0,
            0,
            "advice from wiz.EC2-1 on aws_instance.a",
        ),
        (
            "FAILED_BY_POLICY",
            json!([rule]),
            4,
            3,
            "blocked by wiz.EC2-1 on aws_instance.a",
        ),
        (
            "FAILED_BY_POLICY",
            Value::Null,
            4,
            3,
            "verdict is FAILED_BY_POLICY",
        ),
        ("PASSED_BY_POLICY", Value::Null, 4, 3, "could not run"),
        ("PASSED_BY_POLICY", Value::Null, 3, 3, "could not run"),
    ] {
        let answer = json!({"status": {"verdict": verdict}, "result": {"ruleMatches": rules}});
        let repo = with_script(
            "wizcli",
            &format!("[ -f \"$3/plan.json\" ] && echo '{answer}' > \"$6\"; exit {status}"),
        );
        scan(&repo, "wiz_enabled: true", "")
            .exits(code)
            .says(message);
    }
}

#[test]
fn gates_run_side_by_side() {
    let meet = |own: &str, other: &str| {
        format!(
            "touch \"$HOME/{own}\"; for _ in $(seq 600); do [ -e \"$HOME/{other}\" ] && echo met >&2 && break; sleep 0.1; done; exit 1"
        )
    };
    let repo = with_script("trivy", &meet("a", "b"));
    std::fs::copy(repo.beside("bin/trivy"), repo.beside("bin/tflint")).unwrap();
    let outcome = scan(
        repo.write("../bin/tflint", format!("#!/bin/sh\n{}", meet("b", "a"))),
        "trivy_enabled: true\ntflint_enabled: true",
        "",
    );
    assert_eq!(outcome.stdout.matches(". met").count(), 2, "{outcome}");
}

#[test]
fn a_hung_scanner_is_stopped_and_blocks() {
    let mut repo = with_script("trivy", "exec sleep 600");
    repo.set("YIAC_SCANNER_SECONDS", "1");
    scan(&repo, "trivy_enabled: true", "")
        .exits(3)
        .says("it gave no answer in 1 s");
}

#[test]
fn trivy_ties_each_instance_to_its_own_sibling() {
    let instance = |kind: &str, key: &str, after: Value, unknown: &str| {
        let mut it = change(
            &format!("{kind}.this[\"{key}\"]"),
            &["create"],
            json!(null),
            after,
        );
        (it["name"], it["index"], it["change"]["after_unknown"]) =
            (json!("this"), json!(key), json!({ unknown: true }));
        it
    };
    let block = "aws_s3_bucket_public_access_block";
    let buckets =
        ["a", "b", "c"].map(|key| instance("aws_s3_bucket", key, json!({ "bucket": key }), "id"));
    let blocks =
        ["a", "b"].map(|key| instance(block, key, json!({"block_public_acls": true}), "bucket"));
    let mut plan = plan_of(buckets.into_iter().chain(blocks));
    let expressions = json!({"bucket": {"references": ["aws_s3_bucket.this", "each.key"]}});
    plan["configuration"]["root_module"]["resources"] =
        json!([{"address": format!("{block}.this"), "expressions": expressions}]);
    let repo = app("");
    repo.settings(APP, "trivy_enabled: true");
    let outcome = check(&repo, &plan, &format!("--stack {APP}"))
        .says("AWS-0086 on aws_s3_bucket.this[\"c\"]");
    assert_eq!(outcome.stdout.matches("AWS-0086").count(), 1, "{outcome}");
}
