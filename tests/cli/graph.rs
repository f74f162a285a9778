//! Pictures of stacks and entries.

use serde_json::json;
use yiac_test::Sandbox;

#[test]
fn stacks_and_entries_are_drawn_and_names_stay_text() {
    let repo = Sandbox::local();
    repo.settings("lab/live", "after: [dev]");
    repo.stack(
        "lab/dev/app",
        r#"resource.terraform_data: {'x"] --> <b>&\N': {input: !ref net:resource.terraform_data.a.id}}"#,
    );
    repo.stack("lab/dev/net", "resource.terraform_data: {a: {}}")
        .stack("lab/live/app", "resource.terraform_data: {a: {}}");
    let printed = [
        "",
        "lab/live --stacks --format markdown",
        "lab/dev/app",
        "lab/dev/app --format dot",
    ]
    .map(|args| {
        format!(
            "$ graph {args}\n{}",
            repo.yiac(&format!("graph {args}")).exits(0).stdout
        )
    });
    insta::assert_snapshot!(printed.join("\n"));
    let graph = repo.yiac("graph lab/dev --format json").exits(0).json();
    assert_eq!(
        graph["edges"],
        json!([{ "from": "lab/dev/net", "to": "lab/dev/app" }])
    );
    repo.yiac("list --format dot").exits(2).says("only `graph`");

    // `lab/live/app` comes after both, and one arrow says so.
    let comment = repo
        .yiac("plan --format markdown")
        .exits(0)
        .says("```mermaid");
    comment.says("  n0 --> n2\n  n1 --> n0\n```");
}
