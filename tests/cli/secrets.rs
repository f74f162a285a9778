//! No secret reaches any view.

use serde_json::{Value, json};
use yiac_test::{Sandbox, files};

use crate::{APP, app, change, check, plan_of};

const SECRET: &str = "c0rrect$horse \"battery\"";
/// Part of every secret here, and of none of their encodings.
const TELL: &str = "c0rrect";
/// Echoes all that a policy can see.
const ECHO: &str =
    "package main\nwarn contains concat(\" \", split(json.marshal(input), \"\")) if true\n";

fn assert_hidden(repo: &Sandbox, command: &str, tells: &[&str]) {
    for format in ["text", "json", "markdown"] {
        let outcome = repo.yiac(&format!("{command} --verbose --format {format}"));
        let squeezed = outcome.to_string().replace(' ', "");
        assert!(squeezed.contains("(sensitive)"), "{outcome}");
        tells
            .iter()
            .for_each(|tell| assert!(!squeezed.contains(tell), "{tell} in {outcome}"));
    }
}

#[test]
fn a_secret_reaches_the_cloud_and_no_view_or_work_file() {
    let repo = app("\
local_file:
  plain: {content: !secret TOKEN}
  wrapped: {content: !json {nested: [{value: !secret TOKEN}]}}
resource.terraform_data:
  copy: {input: !join [prefix-, !secret TOKEN]}
");
    repo.stack(
        "lab/dev/reader",
        "local_file: {read: {content: !ref app:resource.terraform_data.copy.output}}",
    );
    repo.write("policies/echo.rego", ECHO)
        .yiac("plan")
        .exits(2)
        .says("`TOKEN` is unset or empty")
        .says("resources.yaml:2");
    repo.write(".env", "TOKEN=\n").yiac("plan").exits(2);
    repo.write(
        ".env",
        format!("\u{feff}# local\r\nexport TOKEN={SECRET} # why\r\n"),
    );
    repo.yiac("apply --yes --verbose").exits(0).never_says(TELL);
    assert_eq!(
        (repo.read("plain"), repo.read("read")),
        (SECRET.to_owned(), format!("prefix-{SECRET}"))
    );

    // `terraform_data` copies its input to an unmarked attribute, and remote state drops every mark.
    assert_hidden(&repo, "plan --destroy", &[TELL]);
    assert_hidden(&repo, "output", &[TELL]);
    repo.write(".env", "TOKEN='c0rrect\nover two lines'\n");
    assert_hidden(&repo, "plan", &[TELL]);
    for file in files(&repo.root.join(".yiac")) {
        assert!(!repo.read(&file).contains(TELL), "{}", file.display());
    }
}

#[test]
fn an_engine_error_does_not_quote_a_secret() {
    let mut repo = app(
        "resource.random_integer: {a: {min: 1, max: 2, import_id: '1,c0rrect-horse,2'}}\nlocal_file: {b: {content: !secret TOKEN}}",
    );
    repo.set("TOKEN", "c0rrect-horse");
    repo.yiac("plan --verbose")
        .exits(1)
        .says("(sensitive)")
        .never_says(TELL);
}

#[test]
fn in_ci_the_engine_gets_no_other_variable_and_no_dotenv() {
    let mut repo = app("resource.terraform_data: {a: {input: !secret OWN}}\nspy: {a: {}}");
    let spy = "resource \"terraform_data\" \"this\" {\n  provisioner \"local-exec\" { command = \"env > ${path.cwd}/seen\" }\n}\n";
    repo.write("modules/spy/main.tf", spy)
        .write(".env", "OWN=from-dotenv");
    for (name, value) in [
        ("GITHUB_ACTIONS", "true"),
        ("OTHER", TELL),
        ("GITHUB_TOKEN", TELL),
        ("TF_VAR_x", TELL),
        ("TF_LOG", TELL),
    ] {
        repo.set(name, value);
    }
    repo.yiac("plan")
        .exits(2)
        .says("OWN: ${{ toJSON(secrets.OWN) }}");
    repo.set(
        "YIAC_SECRETS",
        format!("OTHER: \"{TELL}\"\nOWN: \"its own\"\n"),
    );
    assert_eq!(
        repo.yiac("apply --yes --format json").exits(0).stack(APP)["status"],
        "applied"
    );
    assert!(repo.read("seen").contains("its own") && !repo.read("seen").contains(TELL));
}

#[test]
fn unmarked_secrets_are_known_by_name_or_form_before_and_after() {
    let values = |n: &str| {
        let secret = |kind: &str| format!("{TELL}{n}{kind}");
        json!({
            "env": {"API_KEY": secret("a"), "clientSecret": secret("b"), "PGPASSWORD": secret("c")},
            "pairs": [{"name": "DB_PASSWORD", "value": secret("d")}],
            "url": format!("postgres://app:{}@db/app", secret("e")),
            "containers": json!([{"environment": [{"name": "DB_PASSWORD", "value": secret("f")}]}]).to_string(),
            "script": format!("export DB_PASSWORD='{}'\ntoken: {}\n", secret("g"), secret("h")),
            "pem": format!("-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----", secret("i")),
            "settings": {"Database__Password": secret("j"), "DBPASS": secret("k"), "authorization": secret("l")},
            "args": ["--password", secret("m")], "slashed": format!("amqp://app:a/{}@mq", secret("n")),
            "dotenv": format!("PASSWORD=a&{}\nPASSPHRASE=two {}\nSECRET=${}\n", secret("o"), secret("p"), secret("q")),
            "yaml": format!("- name: DB_PASSWORD\n  value: {}\npassword: |\n  {}\nafter: shown{n}\n", secret("r"), secret("s")),
            "command": format!("TOKEN=\"$(fetch{n})\" login --password {}", secret("t")),
            "header": format!("curl -H 'Authorization: Basic {}' -u admin:{}; mysql -p{}", secret("u"), secret("v"), secret("w")),
            "xml": format!("<password>{}</password>\nENV DB_PASSWORD {}", secret("x"), secret("y")),
            "reversed": format!("- value: {}\n  name: DB_PASSWORD", secret("z")),
            "user_data_base64": "REJfUEFTU1dPUkQ9aHVudGVyMjIy".repeat(n.parse().unwrap()),
            "max_password_age": format!("age{n}"),
            "secret_arn": format!("visible{n}"), "http_tokens": format!("required{n}"), "key": format!("path{n}"),
        })
    };
    let repo = Sandbox::empty();
    let plan = plan_of([change("t.a", &["update"], values("1"), values("2"))]);
    check(&repo, &plan, "")
        .exits(0)
        .says("visible2")
        .says("shown2")
        .says("fetch2")
        .says("age2")
        .says("required2")
        .says("path2")
        .says("postgres://app:(sensitive)@db/app");
    assert_hidden(
        repo.write("p/echo.rego", ECHO),
        "check plan.json --policy p",
        &[TELL, "REJfUEFT"],
    );
}

#[test]
fn a_value_marked_anywhere_is_hidden_everywhere() {
    let mark = json!({"rows": [{"cell": true}]});
    let holder = json!({"rows": [{"cell": SECRET}]});
    let resources = json!({"root_module": {"child_modules": [{"resources": [{"values": holder, "sensitive_values": mark}]}]}});
    let module = json!({"expressions": {"v": {"constant_value": SECRET}}, "module": {"variables": {"v": {"sensitive": true}}}});
    let sections: [Value; 6] = [
        json!({"resource_drift": [{"change": {"actions": ["update"], "before": holder, "before_sensitive": mark}}]}),
        json!({"prior_state": {"format_version": "1.0", "values": resources}}),
        json!({"planned_values": {"outputs": {"value": {"value": SECRET, "sensitive": true}}}}),
        json!({"output_changes": {"before": {"actions": ["create"], "after": SECRET, "after_sensitive": true}}}),
        json!({"variables": {"v": {"value": SECRET}}, "configuration": {"root_module": {"variables": {"v": {"sensitive": true}}}}}),
        json!({"configuration": {"root_module": {"module_calls": {"m": module}}}}),
    ];
    let base64 = "eHg9YzBycmVjdCRob3JzZSAiYmF0dGVyeSI7";
    let copies = json!({"a": format!("x{SECRET}x"), "b": json!([SECRET]).to_string(), "c": base64, "d": "c0rrect%24horse%20%22battery%22", SECRET: 1});
    let repo = Sandbox::empty();
    repo.write("p/echo.rego", ECHO);
    for mut plan in sections {
        plan["resource_changes"] = json!([change("t.a", &["create"], json!(null), copies.clone())]);
        assert_hidden(
            repo.write("plan.json", plan.to_string()),
            "check plan.json --policy p",
            &[TELL, &base64[6..30]],
        );
    }
}

#[test]
fn an_apply_error_does_not_quote_a_secret_that_the_apply_made() {
    let repo = app("\
resource.random_password: {a: {length: 12, special: false, upper: false, numeric: false}}
resource.local_file: {b: {content: x, filename: !join [/dev/null/, !ref resource.random_password.a.result]}}
");
    let failure = repo.yiac("apply --yes").exits(1).says("/dev/null");
    let state = repo
        .yiac(&format!("run {APP} -- state pull"))
        .exits(0)
        .json();
    let password = state["resources"]
        .as_array()
        .unwrap()
        .iter()
        .find_map(|it| it["instances"][0]["attributes"]["result"].as_str());
    failure.never_says(password.unwrap());
}

#[test]
fn a_plan_error_does_not_quote_a_secret_that_a_data_source_gave() {
    let repo = app("\
data.local_sensitive_file: {a: {filename: !join [../../../../../, held]}}
data.local_file: {b: {filename: !ref data.local_sensitive_file.a.content}}
");
    repo.write("held", "c0rrect-horse")
        .yiac("plan")
        .exits(1)
        .says("data.local_file.b")
        .never_says(TELL);
}

#[test]
fn hiding_a_value_in_one_place_does_not_blind_reviewers_elsewhere() {
    let repo =
        app("resource.terraform_data: {admin: {input: 0.0.0.0/0}, b: {input: !secret USER_NAME}}");
    repo.stack(
        "lab/dev/reader",
        "local_file: {a: {content: !ref app:resource.terraform_data.admin.input}}",
    );
    let plan = repo
        .write(".env", "USER_NAME=admin")
        .yiac(&format!("plan {APP}"))
        .exits(0);
    plan.says("create resource.terraform_data.admin")
        .says("input = \"0.0.0.0/0\"");
}

#[test]
fn an_ephemeral_resource_is_no_change_and_its_value_reaches_no_policy() {
    let repo = app("own: {a: {}}");
    repo.write(
        "modules/own/main.tf",
        "ephemeral \"random_password\" \"a\" { length = 8 }",
    );
    let values = "some r in input.resource_changes; r.mode == \"ephemeral\"";
    repo.write(
        "policies/p.rego",
        format!("package p\nwarn contains json.marshal([r.change.after]) if {{ {values} }}"),
    );
    repo.yiac("plan").exits(0).says("no changes").says("[null]");
}
