//! Input that the engine would accept or blame elsewhere gets one error, at its cause.

use serde_json::json;
use yiac_test::Sandbox;

use crate::{APP, app, attributes};

const DATABASE: &str = "\
variable \"password\" {\n type = string\n sensitive = true\n}
variable \"policy\" {\n type = string\n default = \"\"\n}
variable \"extra\" {\n type = any\n default = null\n}
resource \"terraform_data\" \"this\" { input = var.extra }";

#[test]
fn each_is_one_error() {
    let repo = Sandbox::local();
    repo.write("modules/db/main.tf", DATABASE)
        .write("environments/lab/dev/app/worker.zip", "");
    let queue = "resource.terraform_data:\n  jobs: {}\n  a:\n    input: ";
    for (yaml, message) in [
        (format!("{queue}url=${{terraform_data.jobs.id}}"), "write `!ref resource.terraform_data.jobs.id`"),
        (format!("{queue}!json {{a: ['${{ resource.terraform_data.jobs.id }}']}}"), "is plain text here"),
        (format!("{queue}!ref terraform_data.jobs.id"), "did you mean `resource.terraform_data.jobs`?"),
        ("db: {a: {password: c0rrect-horse}}".into(), "write `!secret PASSWORD`"),
        ("db: {a: {password: !secret A, policy: {Version: 1}}}".into(), "write `policy: !json`"),
        ("resource.local_file: {a: {filename: a, content: [{a: b}]}}".into(), "write `content: !json`"),
        ("data.local_file: {a: {filename: worker.zip}}".into(), "write `!path worker.zip`"),
        (
            "resource.local_file: {a: {filename: a, source: config.yaml}}".into(),
            "write `!path ../../../../config.yaml`",
        ),
        ("resource.aws_lambda_function: {a: {function_name: a, role: a, filename: build.zip}}".into(), "write `!zip FOLDER`"),
        (
            "aws_athena_workgroup: {a: {}, b: {}}\noutputs: {a: !ref resource.aws_athena_workgroup.a.arn, b: !ref aws_athena_workgroup.b.arn}".into(),
            "write `resource.aws_athena_workgroup`",
        ),
        (
            "aws_iam_role: {a: {force_detach_policies: true, name_prefix: a}, b: {name_prefix: b, role_last_used: b}}\n\
             outputs: {a: !ref resource.aws_iam_role.a.arn, b: !ref aws_iam_role.b.create_date}"
                .into(),
            "write `resource.aws_iam_role:`",
        ),
    ] {
        let outcome = repo.stack(APP, &yaml).yiac("validate").exits(2).says(message).never_says("horse");
        assert_eq!(outcome.stderr.matches("-->").count(), 1, "{outcome}");
    }
    for yaml in [
        format!("{queue}${{aws:username}} ${{terraform_data.other.id}} ${{HOME}}"),
        "resource.local_file: {a: {filename: worker.zip, content: a}}".into(),
        "resource.local_sensitive_file: {a: {filename: a, content: not-a-password}}".into(),
    ] {
        repo.stack(APP, &yaml).yiac("validate").exits(0);
    }
}

#[test]
fn a_schema_says_which_password_is_a_secret() {
    let repo = app(
        "resource.aws_db_instance: {a: {instance_class: a, username: shop, password: c0rrect-horse}}",
    );
    repo.yiac("validate")
        .exits(2)
        .says("`password` is a secret")
        .never_says("horse");
}

#[test]
fn a_commit_that_has_such_a_mistake_still_serves_as_a_base() {
    let repo = app("db: {a: {password: c0rrect-horse}}");
    repo.write("modules/db/main.tf", DATABASE).commit();
    repo.stack(APP, "db: {a: {password: !secret WORD}}");
    repo.yiac("list --changed-since HEAD")
        .exits(0)
        .says(APP)
        .never_says("horse");
}

#[test]
fn a_cycle_is_reported_at_the_odd_reference_and_lists_the_rest() {
    let repo = app(
        "resource.terraform_data:\n  a: {input: !ref net:resource.terraform_data.n.id}\n  b: {input: !ref net:resource.terraform_data.n.id}",
    );
    repo.stack(
        "lab/dev/net",
        "resource.terraform_data:\n  n: {}\n  m: {input: !ref app:resource.terraform_data.a.id}",
    );
    repo.yiac("validate")
        .exits(2)
        .says("--> environments/lab/dev/net/resources.yaml:3")
        .says(
            "lab/dev/app needs lab/dev/net at environments/lab/dev/app/resources.yaml:2 and 1 more",
        );
}

#[test]
fn true_in_capitals_is_a_boolean_unless_text_is_wanted() {
    let repo = app("\
db: {a: {password: !secret WORD, extra: [True, TRUE, 'TRUE']}}
resource.terraform_data:
  raw: {input: {off: FALSE, document: !json [1.10, 1.5, '1.10']}}
resource.random_pet: {pet: {keepers: {managed: TRUE}}}");
    repo.write("modules/db/main.tf", DATABASE)
        .write(".env", "WORD=open-sesame");
    let outcome = repo
        .yiac("validate")
        .exits(0)
        .says("resources.yaml:1: `TRUE` is a boolean here, and was text before v0.2.0")
        .says("resources.yaml:3: `1.10` is a number here");
    assert_eq!(outcome.stderr.matches("warning:").count(), 4, "{outcome}");
    repo.yiac("apply --yes").exits(0);
    assert_eq!(
        attributes(&repo, APP, "this")["input"]["value"],
        json!([true, true, "TRUE"])
    );
    assert_eq!(
        attributes(&repo, APP, "raw")["input"]["value"]["off"],
        false
    );
    assert_eq!(attributes(&repo, APP, "pet")["keepers"]["managed"], "TRUE");
}
