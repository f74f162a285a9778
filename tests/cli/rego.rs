//! Consumers' Rego, on the real `opa`.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox};

use crate::{APP, app, change, check, plan_of};

const SECRET: &str = "c0rrect-horse";

fn plan() -> Value {
    let after = json!({"file_permission": "0777", "tags": null});
    plan_of([change("local_file.a", &["create"], json!(null), after)])
}

fn plan_with_secret() -> Value {
    let mut plan = plan();
    let change = &mut plan["resource_changes"][0]["change"];
    (change["after"]["content"], change["after_sensitive"]) =
        (json!(SECRET), json!({"content": true}));
    plan
}

/// These fields of each finding of the policies in `p`.
fn findings(repo: &Sandbox, plan: &Value, fields: &[&str]) -> Value {
    let findings =
        check(repo, plan, "--policy p --format json").stack("plan.json")["findings"].take();
    findings
        .as_array()
        .unwrap()
        .iter()
        .map(|it| Value::from_iter(fields.iter().map(|key| it[key].clone())))
        .collect()
}

#[test]
fn the_verdicts_are_conftests() {
    let new = [
        "deny contains \"walked\" if {\n[_, node] := walk(input)\nnode.file_permission == \"0777\"\n}",
        "exempt(r) if not lower(r.change.after.tags.env) == \"prod\"\n\
         deny contains r.address if { some r in input.resource_changes; not exempt(r) }",
        "deny contains $\"{r.type} is {crypto.md5(r.type)}\" if some r in input.resource_changes",
        "# METADATA\n# title: From metadata\nviolation contains {\"msg\": rego.metadata.rule().title}",
        "deny_a contains \"excepted\"\ndeny_b contains \"kept\"\nwarn_a contains \"excepted too\"\nexception contains [\"a\"]",
        "warn contains sprintf(\"%v %v %s\", [data.merged, data.conftest.file.name])",
    ];
    let old = [
        "deny[msg] { any([true]); re_match(`^0`, input.resource_changes[_].change.after[_]); msg := \"old\" }",
        "deny[\"first\"] { false } { true }\nwarn[{\"msg\": \"old warning\"}] { true }",
    ];
    let repo = Sandbox::empty();
    for (version, cases) in [("v1", &new[..]), ("v0", &old[..])] {
        for (at, case) in cases.iter().enumerate() {
            repo.write(
                &format!("{version}/{at}.rego"),
                format!("# package é\npackage case.n{at}\n\n{case}\n"),
            );
        }
        repo.write(
            &format!("{version}/data.yaml"),
            "base: &base {flag: yes, most: 10.5}\nmerged: {<<: *base, scalars: [10_000, .5, +3, 0x1F, 0o17, 017, 089, 0, \
             0b11, 1., 1e3, -.5, 1_0.5, '1', 1:30, _1, 1.2.3, -0x10, 1E+2, nan, -inf, ++1, 2020-01-01, YeS, Off, ~]}",
        );
        let stack = check(&repo, &plan(), &format!("--policy {version} --format json"))
            .exits(3)
            .stack("plan.json");
        let ours = stack["findings"].as_array().unwrap().iter();
        let ours: BTreeSet<_> = ours
            .map(|it| json!([it["policy"], it["message"], it["blocking"]]).to_string())
            .collect();
        let mut conftest = repo.command("conftest");
        conftest.args([
            "test",
            "plan.json",
            "--all-namespaces",
            "-o=json",
            "-p",
            version,
            "-d",
            version,
        ]);
        let mut theirs = BTreeSet::new();
        for result in Outcome::of(conftest.args(["--rego-version", version]))
            .exits(1)
            .json()
            .as_array()
            .unwrap()
        {
            for (key, blocks) in [("failures", true), ("warnings", false)] {
                let found = result[key].as_array().into_iter().flatten();
                theirs.extend(
                    found.map(|it| json!([result["namespace"], it["msg"], blocks]).to_string()),
                );
            }
        }
        assert!(theirs.len() >= 3, "{theirs:?}");
        assert_eq!(ours, theirs);
    }
}

#[test]
fn both_versions_share_a_folder_however_their_files_are_saved() {
    let repo = Sandbox::empty();
    let old = "\u{feff}package main\r\nimport data.lib\r\nviolation[{\"msg\": m}] { lib.is_big(lib.size); m := data.words.old }\r\n";
    repo.write("p/[old] *.rego", old)
        .write("p/words/data.YML", "\u{feff}old: from v0\r\n");
    repo.write(
        "p/lib.rego",
        "package lib\nis_big(n) if n > 2\ndeny_text(n) := n\n# See deny_more().\n",
    );
    // This parses as v1, but its builtin is only in v0.
    repo.write(
        "p/size.REGO",
        "package lib\nsize := count([any([true]), 2, 3])\n",
    );
    repo.write("p/limits.json", "{\n\t\"most\": 10.50\n}")
        .write("p/main_test.rego", "not Rego");
    repo.write(
        "p/number.rego",
        "package main\ndeny contains \"text\" if data.most > 11\n",
    );
    let new = "package other[\"a-b\"]\nwarn contains \"a warning\"\ndeny_more[m] if m := \"keyed\"\ndeny if false\n";
    assert_eq!(
        findings(
            repo.write("p/new.rego", new),
            &plan(),
            &["policy", "message", "blocking"]
        ),
        json!([
            ["main", "from v0", true],
            ["other.a-b", "a warning", false],
            ["other.a-b", "keyed", true]
        ])
    );
}

#[test]
fn the_manuals_policy_runs() {
    let repo = Sandbox::empty();
    let manual = repo.read(yiac_test::project().join("docs/gates.md"));
    let example = manual
        .split("```rego\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    check(repo.write("p/p.rego", example), &plan(), "--policy p")
        .exits(3)
        .says("Keep it private.");
}

#[test]
fn a_policy_that_cannot_run_blocks_and_names_its_line() {
    let repo = Sandbox::empty();
    for (rule, why) in [
        ("deny contains if {{", "unexpected"),
        (
            "deny contains 1 if parse_config(1)",
            "undefined function parse_config",
        ),
        ("deny contains 1 if { false; http.send({}) }", "no network"),
        ("deny[1] { false; net.lookup_ip_addr(\"\") }", "no network"),
        ("deny contains 1 if json.verify_schema({})", "no network"),
        ("deny contains opa.runtime().env", "no environment"),
        ("deny := x if some x in [1, 2]", "multiple outputs"),
    ] {
        repo.write("p/bad.rego", format!("package main\n{rule}"));
        check(&repo, &plan(), "--policy p")
            .exits(3)
            .says("could not run: p/bad.rego:2")
            .says(why);
    }
    check(repo.write("empty/README.md", ""), &plan(), "--policy empty")
        .exits(3)
        .says("holds no `deny`");
    check(
        repo.write("empty/a.rego", "package a\nb := 1"),
        &plan(),
        "--policy empty",
    )
    .exits(3)
    .says("holds no `deny`");
    check(&repo, &plan(), "--policy missing")
        .exits(3)
        .says("cannot read the policy folder");
}

#[test]
fn validate_names_each_file_that_does_not_parse() {
    let repo = app("");
    repo.write(
        "policies/new.rego",
        "package a\n\ndeny contains 1 if true\n\ndeny contains 2 if { ) }\n",
    );
    repo.write(
        "policies/old.rego",
        "package a\n\ndeny[1] { true }\ndeny[2] { ) }\n",
    );
    repo.yiac("validate")
        .exits(2)
        .says("policies/new.rego:5")
        .says("policies/old.rego:4")
        .says("deny[2] { ) }");
    repo.edit("policies/new.rego", ")", "true")
        .edit("policies/old.rego", ")", "true")
        .yiac("validate")
        .exits(0);
}

#[test]
fn data_files_that_conflict_block_only_when_a_policy_reads_their_keys() {
    let repo = Sandbox::empty();
    repo.write("p/a.json", r#"{"mock": {"plan": [1], "size": 1}}"#)
        .write("p/b.yaml", "mock: {plan: [2]}");
    repo.write("p/fixtures/broken.json", "{")
        .write("p/limits.yaml", "mock: {most: 3}");
    repo.write("p/settings.yaml", "yiac: {stack: fixture}")
        .write("p/main/plan.json", r#"{"deny": 1}"#);
    let reads = |value: &str| {
        let code = format!(
            "package main\nunused := data.mock.plan\nit := {value}\ndeny contains sprintf(\"got %v\", [it])"
        );
        check(repo.write("p/p.rego", code), &plan(), "--policy p").exits(3)
    };
    reads("[data.mock.most, data.yiac.stack]")
        .says("got [3, \"plan.json\"]")
        .says("`p/a.json` conflicts with `p/b.yaml` at `data.mock.plan`")
        .says("and 2 more");
    reads("data.mock.size").says("a policy reads `data.mock.size`, but `p/a.json` conflicts");
    reads("[it | some it in data.mock]").says("a policy reads `data.mock`");
    reads("data.fixtures.any").says("`p/fixtures/broken.json` does not parse");
}

#[test]
fn what_a_policy_makes_of_a_secret_is_withheld() {
    let repo = Sandbox::empty();
    let rules = r#"package p
r := input.resource_changes[0]
turned := strings.reverse(r.change.after.content)
deny_text contains sprintf("%s has %s", [r.address, turned]) if print(turned)
deny_address contains {"msg": "the same", "address": turned}
warn_attribute contains {"msg": "the same", "address": r.address, "attribute": turned}
deny_short contains "Too short." if count(r.change.after.content) == 13
deny_open contains {"msg": "Too open.", "address": r.address} if r.change.after.file_permission == "0777"
"#;
    check(
        repo.write("p/p.rego", rules),
        &plan_with_secret(),
        "--policy p --format json",
    )
    .never_says("tcerr0c");
    let withheld = |rule| {
        format!(
            "The rule `{rule}` objects. Its message is withheld, because it depends on a secret."
        )
    };
    assert_eq!(
        findings(
            &repo,
            &plan_with_secret(),
            &["address", "message", "blocking"]
        ),
        json!([
            ["", withheld("deny_address"), true],
            ["", withheld("deny_short"), true],
            ["local_file.a", withheld("deny_text"), true],
            ["local_file.a", withheld("warn_attribute"), false],
            ["local_file.a", "Too open.", true],
        ])
    );

    let clash = "package p\ndeny := x if some x in [\"(sensitive)\", input.resource_changes[0].change.after.content]";
    check(
        repo.write("p/p.rego", clash),
        &plan_with_secret(),
        "--policy p",
    )
    .exits(3)
    .says("p/p.rego:2: eval_conflict_error, whose text is withheld");
}

#[test]
fn opa_gets_no_environment_and_no_file_of_the_plan_and_starts_once_for_each_stack() {
    let mut repo = app("resource.terraform_data: {a: {input: !secret TOKEN}}");
    repo.stack("lab/dev/other", "resource.terraform_data: {a: {}}")
        .write(".env", format!("TOKEN={SECRET}"));
    let log = repo.beside("log");
    let spy = format!(
        "echo \"$1\" >> {0}; [ \"$1\" = version ] || {{ env | grep -v PWD; grep -rl {SECRET} .; }} >> {0}",
        log.display()
    );
    repo.wrap("opa", &spy);
    std::os::unix::fs::symlink(yiac_test::tools().join("bin/tofu"), repo.beside("bin/tofu"))
        .unwrap();
    repo.yiac("plan").exits(0);
    assert!(!log.exists(), "it is not needed without policies");
    repo.write(
        "policies/p.rego",
        "package p\ndeny contains 1 if input.nothing",
    )
    .yiac("plan")
    .exits(0);
    let log = repo.read(log);
    let lines: Vec<_> = log
        .lines()
        .filter(|line| !line.starts_with("SHLVL=") && !line.starts_with("_="))
        .collect();
    assert_eq!(
        lines,
        ["version", "capabilities", "check", "deps", "eval", "eval"]
    );
}

#[test]
fn a_policy_that_runs_too_long_or_crashes_opa_blocks() {
    let mut repo = app("");
    let slow = "package p\nall := numbers.range(1, 9999)\ndeny contains 1 if { all[_] + all[_] + all[_] == 0 }";
    repo.write("policies/p.rego", slow);
    repo.set("YIAC_SCANNER_SECONDS", "2");
    check(&repo, &plan(), &format!("--stack {APP}"))
        .exits(3)
        .says("it gave no answer in 2 s");
    repo.env.remove("YIAC_SCANNER_SECONDS");
    repo.wrap(
        "opa",
        "[ \"$1\" = eval ] && { /usr/bin/tr a-z A-Z >&2; exit 2; }",
    );
    check(&repo, &plan_with_secret(), "")
        .exits(3)
        .says("`opa` gave no answer")
        .never_says("C0RRECT");
}

#[test]
fn policies_test_runs_both_versions_of_rego_with_the_gates_data_and_builtins() {
    let repo = app("");
    repo.yiac("policies test").exits(2).says("no Rego test");
    let policy = "package limit\ndeny[msg] { count(input.resource_changes) > data.most; msg := \"too many\" }\n";
    repo.write("policies/limit.rego", policy)
        .write("policies/data.yaml", "most: 1");
    repo.yiac("policies test").exits(2).says("no Rego test");
    let passing = "package limit\ntest_two if count(deny) == 1 with input.resource_changes as [1, 2]\ntodo_test_later if false\n";
    let test = "policies/limit_test.rego";
    let outcome = repo.write(test, passing).yiac("policies test").exits(0);
    outcome.says("2 tests: 1 passed, 0 failed, 1 skipped");

    let failing = "test_one if {\n  print(\"it has\", deny)\n  count(deny) == 1\n}\n";
    repo.write(test, format!("{passing}{failing}"))
        .yiac("policies test")
        .exits(2)
        .says("policies/limit_test.rego:4: limit.test_one failed\n  it has set()");
    repo.write(test, format!("{passing}test_host if opa.runtime().env\n"))
        .yiac("policies test")
        .exits(2)
        .says("limit_test.rego:4")
        .says("no network and no environment");
}
