//! Drift through its whole life, in every channel.

mod accept;

use std::fs::remove_file;

use serde_json::json;
use yiac_test::{Sandbox, Service};

use crate::{APP, app};

const FILES: &str = "local_file: {a: {content: x}, b: {content: x}}";

/// An applied consumer with every channel configured.
fn watched(jira: &str) -> (Sandbox, Service, Service) {
    let (mut repo, github, channels) = (app(FILES), Service::github(), Service::channels());
    repo.write(
        "config.yaml",
        "backend: {type: local, key: lab}\ndrift: {jira: {project: OPS}}",
    )
    .yiac("apply --yes")
    .exits(0);
    for (name, path) in [
        ("TEAMS_WEBHOOK_URL", "teams?sig=teams-secret-signature"),
        ("SLACK_WEBHOOK_URL", "slack/slack-secret-path"),
        ("JIRA_URL", jira),
    ] {
        repo.set(name, format!("{}/{path}", channels.url));
    }
    let username = if jira == "cloud" {
        "bot@example.com"
    } else {
        ""
    };
    for (name, value) in [
        ("JIRA_USERNAME", username),
        ("JIRA_API_TOKEN", "jira-token"),
        ("GITHUB_TOKEN", "ghs_test"),
        ("GITHUB_REPOSITORY", "acme/infra"),
        ("GITHUB_API_URL", &github.url),
    ] {
        repo.set(name, value);
    }
    (repo, github, channels)
}

fn appears_repeats_changes_fails_and_clears(jira: &str) {
    let (repo, github, channels) = watched(jira);
    // GitHub's issue and its comments, Teams, Slack, and Jira's ticket and its comments.
    let seen = || {
        let issues: Vec<_> = github
            .all("issues")
            .iter()
            .map(|it| it["state"].clone())
            .collect();
        let ticket = |it: &serde_json::Value| {
            json!([
                it["fields"]["status"]["name"],
                it["fields"]["priority"]["name"],
                it["comments"].as_array().unwrap().len()
            ])
        };
        let tickets: Vec<_> = channels.all("tickets").iter().map(ticket).collect();
        json!([
            issues,
            github.all("comments").len(),
            channels.all("teams").len(),
            channels.all("slack").len(),
            tickets
        ])
    };
    repo.yiac("drift").exits(0).says("Drift: 1 stack clean");
    assert_eq!(seen(), json!([[], 0, 0, 0, []]));

    remove_file(repo.root.join("a")).unwrap();
    repo.yiac("drift --dry-run")
        .exits(4)
        .says("Would send to Jira")
        .says("AdaptiveCard")
        .never_says("secret-");
    assert_eq!(seen(), json!([[], 0, 0, 0, []]));
    channels.seed(json!({"lagging": true}));
    github.seed(json!({"faults": [{"method": "POST", "path": "/issues", "after": true}]}));
    for _ in 0..2 {
        repo.yiac("drift")
            .exits(4)
            .says("create local_file.a, undoing a change made outside the code");
        assert_eq!(seen(), json!([["open"], 0, 1, 1, [[null, "Medium", 0]]]));
    }

    channels.seed(json!({"lagging": false}));
    repo.yiac("apply --yes").exits(0);
    remove_file(repo.root.join("b")).unwrap();
    repo.yiac("drift").exits(4);
    assert_eq!(seen(), json!([["open"], 1, 2, 2, [[null, "Medium", 1]]]));
    assert!(
        github.all("issues")[0]["body"]
            .as_str()
            .unwrap()
            .contains("**Changed outside the code**\n> - `local_file.b`")
    );

    repo.stack(APP, "local_file: {a: {content: x, file_permission: wide}}")
        .yiac("drift")
        .exits(1)
        .says("1 stack failed");
    assert_eq!(seen(), json!([["open"], 2, 3, 3, [[null, "High", 2]]]));

    repo.stack(APP, FILES).yiac("apply --yes").exits(0);
    for _ in 0..2 {
        repo.yiac("drift").exits(0);
        assert_eq!(seen(), json!([["closed"], 3, 3, 3, [["Done", "High", 3]]]));
    }
    assert!(
        github.all("violations").is_empty(),
        "{:?}",
        github.all("violations")
    );
}

#[test]
fn with_jira_cloud() {
    appears_repeats_changes_fails_and_clears("cloud");
}

#[test]
fn with_jira_data_center() {
    appears_repeats_changes_fails_and_clears("dc");
}

#[test]
fn an_expired_jira_token_is_an_error_even_when_the_scan_is_clean() {
    let (mut repo, _github, channels) = watched("cloud");
    remove_file(repo.root.join("a")).unwrap();
    repo.yiac("drift").exits(4);
    repo.yiac("apply --yes").exits(0);
    repo.set("JIRA_API_TOKEN", "expired");
    repo.yiac("drift")
        .exits(1)
        .says("Jira was not told")
        .says("JIRA_API_TOKEN, which may have expired");
    repo.set("JIRA_API_TOKEN", "jira-token");
    repo.yiac("drift").exits(0);
    assert_eq!(
        channels.all("tickets")[0]["fields"]["status"]["name"],
        "Done"
    );
}

#[test]
fn a_channel_that_is_down_is_named_spares_the_others_and_is_told_next_time() {
    let (repo, github, channels) = watched("cloud");
    remove_file(repo.root.join("a")).unwrap();
    channels.seed(json!({"down": ["teams", "cloud"], "priorities": []}));
    repo.yiac("drift")
        .exits(1)
        .says("Teams was not told")
        .says("Jira was not told")
        .never_says("secret-");
    let counts = || {
        [
            github.all("issues"),
            channels.all("teams"),
            channels.all("slack"),
            channels.all("tickets"),
        ]
        .map(|it| it.len())
    };
    assert_eq!(counts(), [1, 0, 1, 0]);
    channels.seed(json!({"down": []}));
    repo.yiac("drift").exits(4);
    assert_eq!(counts(), [1, 1, 1, 1]);

    repo.stack("lab/dev/other", "")
        .yiac("drift lab/dev/other")
        .exits(0)
        .says("Nobody was told");
    assert_eq!(github.all("issues")[0]["state"], "open");
}

#[test]
fn many_long_and_hostile_names_fit_and_stay_text() {
    let (repo, _github, channels) = watched("dc");
    for n in 0..32 {
        repo.stack(
            &format!("lab/dev/s{n}"),
            &format!(
                "resource.terraform_data: {{'<!channel> {{noformat}} {}': {{}}}}",
                "語".repeat(90)
            ),
        );
    }
    repo.yiac("drift")
        .exits(4)
        .says("32 stacks pending; 1 stack clean");
    let blocks = channels.all("slack")[0]["blocks"].take();
    assert!(
        blocks
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["text"]["type"] == "plain_text")
            && blocks.to_string().contains("and 3 more")
    );
    assert_eq!(
        channels.all("tickets")[0]["fields"]["description"]
            .as_str()
            .unwrap()
            .matches("{noformat}")
            .count(),
        2
    );
}

#[test]
fn pending_changes_stand_apart_and_known_drift_is_ignored_until_it_expires() {
    let repo = app(FILES);
    repo.yiac("apply --yes").exits(0);
    remove_file(repo.root.join("a")).unwrap();
    repo.stack(
        APP,
        &format!("{FILES}\nresource.terraform_data: {{new: {{}}}}"),
    );
    insta::assert_snapshot!(
        repo.yiac("drift --format markdown")
            .exits(4)
            .stdout
            .split("<details>")
            .next()
            .unwrap()
    );
    let ignore = |rule: &str| {
        repo.settings(
            APP,
            &format!(
                "drift: {{ignore: [{{resource: '*', reason: a cleaner removes it, {rule}}}]}}"
            ),
        )
        .yiac("drift")
    };
    ignore("expires: 2999-01-01")
        .exits(4)
        .says("1 stack pending");
    repo.stack(APP, FILES);
    ignore("expires: 2999-01-01")
        .exits(0)
        .says("`local_file.a` is ignored until 2999-01-01: a cleaner");
    ignore("expires: 2001-01-01")
        .exits(4)
        .says("was ignored until 2001-01-01");
    ignore("expires: 2999-01-01, attributes: [content]").exits(4);
    std::fs::remove_dir_all(repo.root.join("environments")).unwrap();
    repo.yiac("drift").says("Nobody was told");
}

#[test]
fn drift_in_an_attribute_is_told_from_a_pending_change_to_the_same_resource() {
    let update = |before: u8, after: u8| {
        crate::change(
            "t.a",
            &["update"],
            json!({"size": before, "seen": before}),
            json!({"size": after, "seen": before}),
        )
    };
    for (drifted, is_outside) in [
        (update(1, 2), true),
        (
            crate::change("t.a", &["update"], json!({"seen": 1}), json!({"seen": 2})),
            false,
        ),
    ] {
        let mut plan = crate::plan_of([update(2, 1)]);
        plan["resource_drift"] = json!([drifted]);
        assert_eq!(
            crate::check(&Sandbox::empty(), &plan, "")
                .exits(0)
                .stdout
                .contains("outside the code"),
            is_outside
        );
    }
}

#[test]
fn ignored_drift_does_not_hide_a_new_output() {
    let repo = Sandbox::empty();
    let code = "resource \"local_file\" \"a\" {\n filename = \"a\"\n content = \"a\"\n}\n";
    let ignore = "drift: {ignore: [{resource: local_file.a, reason: r, expires: 2999-01-01}]}";
    repo.write(
        "config.yaml",
        format!("stacks: [{{path: old, environment: dev}}]\n{ignore}"),
    );
    repo.write("old/main.tf", code).yiac("apply --yes").exits(0);
    remove_file(repo.root.join("old/a")).unwrap();
    repo.write("old/new.tf", "output \"new\" { value = 1 }")
        .yiac("drift")
        .exits(4)
        .says("1 stack pending");
}
