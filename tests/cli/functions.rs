//! `!fn`, and the paths of references.

use std::collections::BTreeSet;

use serde_json::json;
use yiac_test::{Outcome, Sandbox};

use crate::{APP, ENGINES, app, attributes};

#[test]
fn functions_run_in_each_engine_on_values_that_stay_data() {
    let yaml = r#"
resource.terraform_data:
  a:
    input:
      range: !fn {cidrsubnet: [10.0.0.0/16, 8, !fn {length: [[x, y]]}]}
      text: !fn {upper: ['${path.cwd} "%{if}"']}
      document: !fn {jsonencode: [{ratio: 0.50, on: True, id: '007'}]}
      later: !fn {upper: [!ref resource.terraform_data.z.output]}
  z: {input: last}
  set: {input: !fn {toset: [[{name: b, ports: [3]}, {name: a, ports: [1, 2]}]]}}
  picked:
    input:
      first: !ref resource.terraform_data.set.output[0].name
      names: !ref resource.terraform_data.set.output[*].name
      ports: !ref resource.terraform_data.set.output[*].ports[0]
"#;
    for engine in ENGINES {
        let repo = app(yaml);
        repo.write(
            "config.yaml",
            format!("backend: {{type: local, key: lab}}\nengine: {engine}"),
        );
        repo.yiac("apply --yes").exits(0);
        assert_eq!(
            attributes(&repo, APP, "a")["input"]["value"],
            json!({
                "range": "10.0.2.0/24",
                "text": "${PATH.CWD} \"%{IF}\"",
                "document": r#"{"id":"007","on":true,"ratio":0.5}"#,
                "later": "LAST",
            })
        );
        assert_eq!(
            attributes(&repo, APP, "picked")["input"]["value"],
            json!({"first": "a", "names": ["a", "b"], "ports": [1, 3]})
        );
    }
}

#[test]
fn what_a_function_makes_of_a_secret_stays_hidden_in_the_next_stack() {
    let repo = app(
        "resource.terraform_data: {b: {input: !fn {strrev: [!ref up:resource.terraform_data.a.input]}}}",
    );
    repo.stack(
        "lab/dev/up",
        "resource.terraform_data: {a: {input: !fn {upper: [!secret WORD]}}}",
    )
    .write(".env", "WORD=open-sesame");
    repo.yiac("apply --yes")
        .exits(0)
        .says("(sensitive")
        .never_says("SESAME")
        .never_says("EMASES");
    assert_eq!(attributes(&repo, APP, "b")["input"]["value"], "EMASES-NEPO");
}

#[test]
fn what_a_function_makes_of_a_providers_copy_of_a_secret_stays_hidden() {
    let entries = r#"
resource.random_password:
  made: {length: 20, special: false}
resource.random_id:
  tag: {byte_length: 4, prefix: !secret WORD}
  second: {byte_length: 4, prefix: !ref resource.random_id.tag.hex}
login:
  given: {user: {name: shop, password: !secret WORD}}
  made: {user: {name: shop, password: !fn {lower: [!ref resource.random_password.made.result]}}}
resource.terraform_data:
  mixed: {input: {host: db.example.com, word: !ref resource.random_password.made.result}}
  parts: {input: !fn {split: ["-", !secret WORD]}}
  third: {input: !ref resource.random_id.second.hex}
"#;
    let module = r#"
variable "name" { type = string }
variable "user" { type = object({ name = string, password = string }) }
resource "random_id" "this" {
  byte_length = 4
  prefix      = "${var.user.name}:${var.user.password}@"
}
output "url" { value = random_id.this.hex }
output "label" { value = var.name }
"#;
    let outputs = "
outputs:
  start: !fn {substr: [!ref resource.terraform_data.mixed.output.word, 0, 15]}
  part: !ref resource.terraform_data.parts.output[1]
  tag: !fn {strrev: [!ref resource.random_id.tag.hex]}
  second: !fn {strrev: [!ref resource.random_id.second.hex]}
  third: !fn {strrev: [!ref resource.terraform_data.third.output]}
  argument: !fn {strrev: [!ref resource.random_id.second.prefix]}
  host: !fn {upper: [!ref resource.terraform_data.mixed.output.host]}
  short: !fn {length: [!ref resource.random_id.tag.id]}
  second_short: !fn {length: [!ref resource.random_id.second.id]}
  given: !fn {substr: [!ref login.given.url, 7, 12]}
  made: !fn {strrev: [!ref login.made.url]}
  label: !fn {upper: [!ref login.given.label]}
";
    let later = "  later: {input: !fn {substr: [!ref resource.random_id.tag.hex, 2, 12]}}";
    for engine in ENGINES {
        let repo = app(&[entries, outputs].concat());
        repo.write("modules/login/main.tf", module);
        repo.write(".env", "WORD=open-sesame-please").write(
            "config.yaml",
            format!("backend: {{type: local, key: lab}}\nengine: {engine}"),
        );
        repo.yiac("apply --yes").exits(0);
        let shown = repo.yiac("output --format json").exits(0).stack(APP);
        assert_eq!(
            shown["outputs"],
            json!({
                "host": "DB.EXAMPLE.COM",
                "label": "GIVEN",
                "short": 6,
                "second_short": 6,
                "login.given": {"label": "given", "url": "(sensitive)"},
                "login.made": {"label": "made", "url": "(sensitive)"},
            })
        );
        assert_eq!(
            shown["withheld"],
            json!([
                "argument", "given", "made", "part", "second", "start", "tag", "third"
            ])
        );
        repo.stack(APP, &[entries, later, outputs].concat());
        repo.yiac("plan")
            .exits(0)
            .says("Plan: 1 to create\n")
            .never_says("sesame");
    }
}

#[test]
fn a_failed_call_quotes_its_argument_unless_that_may_be_made_from_a_secret() {
    let repo = app("
resource.terraform_data:
  a: {input: !fn {cidrhost: [!fn {substr: [!secret WORD, 1, 10]}, 1]}}
outputs:
  c: !fn {parseint: [!fn {substr: [!secret WORD, 2, 10]}, 10]}");
    repo.write(".env", "WORD=open-sesame-please")
        .yiac("plan")
        .exits(1)
        .says("The call to `cidrhost` failed")
        .says("The call to `parseint` failed")
        .never_says("sesame");
    repo.stack(
        APP,
        "resource.terraform_data: {a: {input: !fn {cidrhost: [no-range, 1]}}}",
    )
    .yiac("plan")
    .exits(1)
    .says("invalid CIDR address: no-range");
}

#[test]
fn each_bad_call_is_one_error() {
    let repo = Sandbox::local();
    for (value, message) in [
        ("!fn {timestamp: []}", "`timestamp` is impure"),
        ("!fn {upper: [!fn {uuid: []}]}", "`uuid` is impure"),
        (
            "!fn {templatestring: [a, {}]}",
            "its template may call any function",
        ),
        ("!fn {nonsensitive: [!secret A]}", "would show a secret"),
        (
            "!fn {file: [notes.txt]}",
            "write `!fn {file: [!path FILE]}`",
        ),
        (
            "!fn {filemd5: [!join [a, b]]}",
            "reads only a file that `!path` or `!zip` names",
        ),
        (
            "!fn {'core::timestamp': []}",
            "not one of the engine's own functions",
        ),
        ("!fn {uper: [a]}", "did you mean `upper`?"),
        ("!fn {'upper(1) + lower': [a]}", "there is no function"),
        (
            "!fn {length: [a, b]}",
            "`length` takes 1 argument, but has 2",
        ),
        ("!fn {upper: a}", "must be a list"),
        ("!fn {upper: [a], lower: [b]}", "takes one function"),
        ("!fn upper", "takes one function"),
    ] {
        repo.stack(
            APP,
            &format!("resource.terraform_data:\n  a:\n    input: {value}"),
        );
        let outcome = repo.yiac("validate").exits(2).says(message);
        assert_eq!(outcome.stderr.matches("-->").count(), 1, "{outcome}");
    }
}

#[test]
fn each_function_of_the_engine_is_allowed_or_refused_by_name() {
    let repo = Sandbox::local();
    let listed = Outcome::of(
        repo.command("tofu")
            .args(["metadata", "functions", "-json"]),
    );
    let signatures = listed.exits(0).json()["function_signatures"].take();
    let mut yaml = "resource.terraform_data:\n".to_owned();
    for (name, signature) in signatures
        .as_object()
        .unwrap()
        .iter()
        .filter(|it| !it.0.contains("::"))
    {
        let fixed = signature["parameters"].as_array().map_or(0, Vec::len);
        let count = fixed
            + usize::from(signature.get("variadic_parameter").is_some())
            + usize::from(name == "setproduct");
        yaml += &format!(
            "  {name}: {{input: !fn {{{name}: [{}]}}}}\n",
            vec!["!path a"; count].join(", ")
        );
    }
    repo.stack(APP, &yaml)
        .write(&format!("environments/{APP}/a"), "");
    let errors = repo.yiac("validate --format json").exits(2).json()["errors"].take();
    let refused: BTreeSet<_> = (errors.as_array().unwrap().iter())
        .map(|it| it["message"].as_str().unwrap().split('`').nth(1).unwrap())
        .collect();
    assert_eq!(
        Vec::from_iter(refused).join(" "),
        "abspath bcrypt ephemeralasnull fileset issensitive nonsensitive pathexpand plantimestamp templatefile \
         templatestring timestamp uuid"
    );
    assert!(
        !errors.to_string().contains("there is no function"),
        "{errors}"
    );
}
