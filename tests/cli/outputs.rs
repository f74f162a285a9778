//! The values that a stack declares under `outputs`.

use serde_json::json;
use yiac_test::Sandbox;

use crate::{APP, ENGINES, app, attributes};

const UP: &str = "lab/dev/up";

#[test]
fn a_deploy_job_gets_each_output_that_is_not_sensitive() {
    let yaml = "\
resource.terraform_data:
  host: {input: db.internal}
  login: {input: {user: shop, word: !secret WORD}}
outputs:
  url: !join ['https://', !ref resource.terraform_data.host.output]
  ports: [80, 443]
  user: !ref resource.terraform_data.login.input.user
  given: !secret WORD
  marked: !fn {upper: [!ref resource.terraform_data.login.input.word]}
  copied: !ref resource.terraform_data.login.output
  nothing: null
";
    let reader = "\
resource.terraform_data:
  plain: {input: [!ref up:output.url, !ref 'up:output.ports[1]', !ref up:output.nothing]}
  hidden: {input: [!ref up:output.given, !ref up:output.marked]}
";
    let plain = json!({"url": "https://db.internal", "ports": [80, 443], "user": "shop"});
    for engine in ENGINES {
        let repo = app(reader);
        repo.write(
            "config.yaml",
            format!("backend: {{type: local, key: lab}}\nengine: {engine}"),
        )
        .write(".env", "WORD=open-sesame")
        .stack(UP, yaml);
        let run = |command: &str| {
            repo.yiac(command)
                .exits(0)
                .never_says("sesame")
                .never_says("SESAME")
        };
        assert_eq!(run("apply --yes --format json").stack(UP)["outputs"], plain);
        let listed = run(&format!("output {UP} --format json")).stack(UP);
        assert_eq!(listed["outputs"], plain);
        assert_eq!(
            listed["withheld"],
            json!(["copied", "given", "marked", "nothing"])
        );
        let planned = run("plan --format json");
        assert_eq!(planned.stack(UP)["outputs"], plain);
        assert_eq!(planned.stack(APP)["status"], "unchanged");
        let input = |name| attributes(&repo, APP, name)["input"]["value"].take();
        assert_eq!(input("plain"), json!(["https://db.internal", 443, null]));
        assert_eq!(input("hidden"), json!(["open-sesame", "OPEN-SESAME"]));
        run(&format!("plan --destroy {APP}")).says("https://db.internal");
    }
}

#[test]
fn a_reader_waits_only_for_an_output_that_changes() {
    let repo = app("");
    let upstream = |one: &str, two: &str| {
        let yaml = format!(
            "resource.terraform_data: {{a: {{input: {one}}}}}\noutputs: {{one: !ref resource.terraform_data.a.input, two: {two}}}"
        );
        repo.stack(UP, &yaml);
    };
    let status = || repo.yiac("plan --format json").exits(0).stack(APP)["status"].take();
    upstream("x", "y");
    repo.yiac(&format!("apply --yes {UP}")).exits(0);
    repo.stack(
        APP,
        "resource.terraform_data: {b: {input: !ref up:output.one}}",
    );
    assert_eq!(status(), "changes");
    repo.yiac("apply --yes").exits(0);
    upstream("x", "other");
    assert_eq!(status(), "unchanged");
    upstream("other", "y");
    let plan = repo.yiac("plan").exits(0).says("waiting");
    assert_eq!(
        plan.stdout.matches("update output one").count(),
        1,
        "{plan}"
    );
}

#[test]
fn each_bad_output_is_one_error() {
    let repo = Sandbox::local();
    repo.stack(UP, "outputs: {url: a}");
    for (yaml, message) in [
        ("outputs: [a]", "`outputs` is a map"),
        ("outputs: {a__b: 1}", "cannot be the name of an output"),
        (
            "outputs: {a: 1}\n---\noutputs: {a: 2}",
            "duplicate output `a`",
        ),
        ("outputs: {a: !ref up:output.uri}", "did you mean `url`?"),
        (
            "outputs: {a: 1, b: !ref output.a}",
            "cannot read its own outputs",
        ),
        (
            "outputs: {a: !ref resource.terraform_data.b.id}",
            "has no entry",
        ),
    ] {
        let outcome = repo
            .stack(APP, yaml)
            .yiac("validate")
            .exits(2)
            .says(message);
        assert_eq!(outcome.stderr.matches("-->").count(), 1, "{outcome}");
    }
}
