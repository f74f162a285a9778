//! Redaction hides secrets, and nothing else.

use fastrand::Rng;
use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox};

use crate::{APP, app, change, check, plan_of};

/// The lines of the comment's diffs that start with `sign`.
fn signed(comment: &Outcome, sign: char) -> String {
    let diffs = comment.stdout.split("```diff").skip(1);
    diffs
        .flat_map(str::lines)
        .filter(|line| line.starts_with(sign))
        .collect::<Vec<_>>()
        .join("\n")
}

#[track_caller]
fn assert_lines(comment: &Outcome, sign: char, parts: &[&str]) {
    let lines = signed(comment, sign);
    parts.iter().for_each(|part| {
        assert!(
            lines.contains(part),
            "no {sign} line has {part:?} in:\n{comment}"
        )
    });
}

#[test]
fn a_secret_in_a_document_hides_that_leaf_alone() {
    let stack = |image: &str, level: &str, more: &str| {
        let container = format!(
            "[{{image: 'shop:{image}'{more}, env: [{{name: A, value: !secret ONE}}, {{name: LOG, value: {level}}}]}}]"
        );
        format!(
            "resource.terraform_data:\n  json: {{input: !json {container}}}\n  yaml: {{input: !yaml {container}}}\n  \
             script: {{input: !join [\"login \", !secret ONE, \"\\nrun --level={level}\\n\"]}}\n"
        )
    };
    let mut repo = app(&stack("3f2a9c1", "info", ""));
    repo.set("ONE", "first-phrase");
    repo.yiac("apply --yes").exits(0);
    repo.set("ONE", "second-phrase");
    let comment = repo
        .stack(APP, &stack("8be1d04", "debug", ", privileged: true"))
        .yiac("plan --format markdown")
        .exits(0);
    for (sign, parts) in [
        (
            '+',
            &[
                "\"image\": \"shop:8be1d04\"",
                "\"privileged\": true",
                "\"debug\"",
                "run --level=debug",
            ][..],
        ),
        (
            '-',
            &[
                "\"image\": \"shop:3f2a9c1\"",
                "\"value\": \"info\"",
                "\"value\": \"(sensitive, old)\"",
            ],
        ),
    ] {
        assert_lines(&comment, sign, parts);
    }
    assert_eq!(
        signed(&comment, '+').matches("shop:8be1d04").count(),
        2,
        "{comment}"
    );
    comment.never_says("phrase");
}

#[test]
fn a_leaf_that_is_made_from_a_secret_or_was_one_stays_hidden() {
    let repo = app("own: {a: {one: !secret ONE, two: !secret TWO}}");
    let module = |fields: &str| {
        let code = format!(
            "variable \"one\" {{}}\nvariable \"two\" {{}}\n\
             resource \"terraform_data\" \"this\" {{ input = jsonencode({{ a = var.one, {fields} }}) }}"
        );
        repo.write("modules/own/main.tf", code);
    };
    repo.write(".env", "ONE=open-sesame\nTWO=let-me-in");
    module("b = var.two, c = replace(var.one, \"-\", \"_\"), d = sha1(var.one), size = \"small\"");
    repo.yiac("apply --yes")
        .exits(0)
        .says("small")
        .never_says("sesame")
        .never_says("let-me-in")
        .never_says("d\": \"a");

    // The second secret is no longer given, so only the state knows it.
    repo.stack(APP, "own: {a: {one: !secret ONE, two: none}}")
        .write(".env", "ONE=open-sesame");
    for fields in ["b = var.two, size = \"large\"", "size = \"large\""] {
        module(fields);
        repo.yiac("plan")
            .exits(0)
            .says("large")
            .never_says("sesame")
            .never_says("let-me-in");
    }
    repo.yiac("plan --destroy")
        .exits(0)
        .never_says("sesame")
        .never_says("let-me-in");
}

#[test]
fn an_old_secret_stays_hidden_whatever_it_looks_like_and_whatever_replaces_it() {
    let stack = |key: &str, join: &str| {
        format!(
            "resource.terraform_data:\n  a: {{input: !json {{gossip: {key}}}}}\n  b: {{input: !join [\"agent join \", {join}, \"\\nstart\"]}}"
        )
    };
    let repo = app(&stack("!secret KEY", "!secret JOIN"));
    repo.write(".env", "KEY=pUfGpgQxWnLrbTzKcVhYw==\nJOIN=Zq8vLm3xTr7p")
        .yiac("apply --yes")
        .exits(0);
    repo.stack(APP, &stack("!secret KEY", "--from-vault"))
        .write(".env", "KEY=aNewKeyWithPaddingToo==");
    repo.yiac("plan")
        .exits(0)
        .says("--from-vault")
        .never_says("pUfG")
        .never_says("Zq8v")
        .never_says("aNewKey");
}

#[test]
fn a_template_of_any_name_shows_its_lines_and_a_computed_leaf_says_why_it_does_not() {
    let repo = app("own: {a: {word: !secret ONE}}");
    let module = "\
variable \"word\" {}
resource \"terraform_data\" \"this\" { input = templatefile(\"${path.module}/init.yaml\", { word = var.word }) }";
    repo.write("modules/own/main.tf", module)
        .write(".env", "ONE=open-sesame");
    repo.write(
        "modules/own/init.yaml",
        "run:\n- join ${word}\n- rm -rf $${HOME}/data\nsum: ${sha1(word)}\n",
    );
    let plan = repo
        .yiac("plan")
        .exits(0)
        .says("join (sensitive)")
        .says("rm -rf ${HOME}/data");
    plan.says("sum: (sensitive: may be made from a secret)")
        .never_says("sesame");
}

#[test]
fn a_guess_hides_only_the_value_where_it_stands() {
    let values = |subject: &str, command: &str| {
        json!({
            "trust": json!({"Condition": {"StringLike": {"token.actions.githubusercontent.com:sub": subject}}}).to_string(),
            "script": format!("grep -- '-----BEGIN RSA PRIVATE KEY-----' key\n{command}\n"),
            "deploy": format!("GITHUB_TOKEN=none ./deploy {command}"),
            "credentials": {"store": {"bucket": subject}},
        })
    };
    let mut new = values("repo:acme/*", "wipe-data");
    (new["note"], new["range"]) = (json!({"token": "0.0.0.0/0"}), json!("0.0.0.0/0"));
    let plan = plan_of([change(
        "t.a",
        &["update"],
        values("repo:acme/infra:environment:prod", "start"),
        new,
    )]);
    let comment = check(&Sandbox::empty(), &plan, "--format markdown").exits(0);
    let shown = [
        ":sub\": \"repo:acme/*",
        "+   wipe-data",
        "./deploy wipe-data",
        "bucket = \"repo:acme/*",
        "range = \"0.0.0.0/0",
    ];
    assert_lines(&comment, '+', &shown);
    assert_lines(&comment, '+', &["note.token = (sensitive)"]);
}

#[test]
fn a_schema_that_marks_no_secret_overrules_a_guess() {
    let values =
        json!({"creation_token": "shown", "password": "hidden", "parameters": {"Token": "hidden"}});
    let mut created = change("aws_thing.a", &["create"], json!(null), values);
    created["provider_name"] = "registry.opentofu.org/hashicorp/aws".into();
    created["change"]["after_sensitive"] = json!({});
    check(&Sandbox::empty(), &plan_of([created]), "")
        .exits(0)
        .says("creation_token = \"shown\"")
        .never_says("hidden");
}

#[test]
fn a_secret_that_equals_what_the_code_states_hides_no_change() {
    let repo = app("\
resource.local_sensitive_file: {decoy: {filename: decoy, content: 0.0.0.0/0}}
resource.terraform_data:
  other: {input: !secret ONE}
  rule: {input: {range: 0.0.0.0/0, name: wide-open}}
  document: {input: !json {range: 0.0.0.0/0, key: !secret TWO}}
");
    let comment = repo
        .write(".env", "ONE=wide-open\nTWO=open-sesame")
        .yiac("plan --format markdown")
        .exits(0);
    assert_lines(
        &comment,
        '+',
        &[
            "input.range = \"0.0.0.0/0\"",
            "input.name = \"wide-open\"",
            "\"range\": \"0.0.0.0/0\"",
        ],
    );
    assert_lines(
        &comment,
        '+',
        &["content = (sensitive)", "input = (sensitive)"],
    );
    comment.never_says("sesame");
}

#[test]
fn a_sensitive_variable_with_a_default_is_still_followed_and_a_new_mark_is_a_change() {
    let repo = Sandbox::empty();
    repo.write("config.yaml", "stacks: [{path: app, environment: dev}]");
    let write = |is_sensitive: bool, more: &str| {
        let state = repo.beside("app.tfstate");
        let code = format!(
            "terraform {{\n backend \"local\" {{ path = {state:?} }}\n}}\n\
             variable \"word\" {{\n default = \"open-sesame\"\n sensitive = {is_sensitive}\n}}\n\
             resource \"terraform_data\" \"a\" {{ input = var.word }}\n{more}"
        );
        repo.write("app/main.tf", code)
    };
    write(false, "").yiac("apply --yes").exits(0);
    write(true, "")
        .yiac("apply --yes")
        .exits(0)
        .says("input keeps its value, and becomes sensitive")
        .never_says("sesame");
    let copy = "resource \"terraform_data\" \"b\" { input = \"x-${terraform_data.a.output}\" }";
    write(true, copy)
        .yiac("plan")
        .exits(0)
        .says("x-(sensitive)")
        .never_says("sesame");
    write(false, "")
        .yiac("plan")
        .exits(0)
        .says("input keeps its value, and is no longer sensitive")
        .never_says("sesame");
}

#[test]
fn an_update_says_what_differs_and_a_replacement_lists_no_empty_old_value() {
    let number = |last: u8| {
        serde_json::from_str::<Value>(&format!("{{\"n\": 10000000000000000000{last}}}")).unwrap()
    };
    let plan = plan_of([
        change("t.number", &["update"], number(1), number(2)),
        change(
            "t.empty",
            &["update"],
            json!({"list": null}),
            json!({"list": []}),
        ),
        change("t.same", &["update"], json!({"a": 1}), json!({"a": 1})),
        change(
            "t.replaced",
            &["delete", "create"],
            json!({"a": 1, "blank": "", "none": []}),
            json!({"a": 2}),
        ),
    ]);
    let comment = check(&Sandbox::empty(), &plan, "--format markdown").exits(0);
    assert_lines(&comment, '+', &["n = 100000000000000000002", "list = []"]);
    comment
        .says("- n = 100000000000000000001")
        .says("no value in the plan differs")
        .never_says("blank")
        .never_says("none");
}

/// One random entry. Each secret's value starts with `veiled`, and each other value with `plain`.
struct Planter<'a> {
    rng: &'a mut Rng,
    /// Differs between the two versions of a stack, whose shapes are the same.
    version: u32,
    secrets: Vec<(String, String)>,
    plain: Vec<String>,
}

impl Planter<'_> {
    fn value(&mut self, depth: usize, is_in_document: bool) -> String {
        let unique = self.rng.u32(100_000..1_000_000) + self.version;
        match self.rng.u8(..if depth == 0 { 3 } else { 8 }) {
            0 => {
                let tail = ["", "$\"&<", " with spaces", "\nveiled-second-line-of-it"]
                    [self.rng.usize(..4)];
                self.secrets.push((
                    format!("S{}", self.secrets.len()),
                    format!("veiled{unique}{tail}"),
                ));
                let tag = format!("!secret S{}", self.secrets.len() - 1);
                if self.rng.bool() {
                    tag
                } else {
                    format!("!join ['key=', {tag}]")
                }
            }
            1 | 2 => {
                self.plain.push(format!("plain{unique}"));
                format!("plain{unique}")
            }
            3 | 4 => format!(
                "[{}, {}]",
                self.value(depth - 1, is_in_document),
                self.value(depth - 1, is_in_document)
            ),
            kind => {
                let tag = match kind {
                    5 => "!json ",
                    6 if !is_in_document => "!yaml ",
                    _ => "",
                };
                let is_inside = is_in_document || !tag.is_empty();
                format!(
                    "{tag}{{a: {}, b: {}}}",
                    self.value(depth - 1, is_inside),
                    self.value(depth - 1, is_inside)
                )
            }
        }
    }
}

#[test]
fn no_planted_secret_shows_and_no_other_change_is_hidden() {
    let (mut repo, reader) = (Sandbox::local(), "lab/dev/reader");
    for version in 0..2 {
        let mut planter = Planter {
            rng: &mut Rng::with_seed(11),
            version,
            secrets: Vec::new(),
            plain: Vec::new(),
        };
        let entries = |value: &mut dyn FnMut(usize) -> String| {
            (0..80).fold("resource.terraform_data:\n".to_owned(), |all, n| {
                format!("{all}  e{n}: {{input: {}}}\n", value(n))
            })
        };
        repo.stack(APP, &entries(&mut |n| planter.value(n % 4, false)));
        repo.stack(
            reader,
            &entries(&mut |n| format!("!ref app:resource.terraform_data.e{n}.output")),
        );
        assert!(planter.secrets.len() > 40 && planter.plain.len() > 80);
        planter
            .secrets
            .iter()
            .for_each(|(name, value)| repo.set(name, value));

        for (stack, commands) in [
            (APP, ["plan --format json", "apply --yes"]),
            (reader, ["plan --format json", "apply --yes"]),
        ] {
            for command in commands {
                let outcome = repo
                    .yiac(&format!("{command} {stack} --verbose"))
                    .exits(0)
                    .never_says("veiled");
                let hidden: Vec<_> = planter
                    .plain
                    .iter()
                    .filter(|value| !outcome.to_string().contains(*value))
                    .collect();
                // A reader has no code that states the leaves of another stack's secret document.
                assert!(
                    hidden.is_empty() || stack == reader,
                    "{hidden:?} are hidden in:\n{outcome}"
                );
            }
        }
    }
    for command in ["output", "plan --destroy --format markdown"] {
        repo.yiac(command)
            .exits(0)
            .says("plain")
            .never_says("veiled");
    }
}
