//! Loosening a gate needs one of the platform's waiver approvers, on the pull request and again before an apply.

use jiff::ToSpan;
use serde_json::json;

use crate::repo::{Repo, assert_has};

fn with_approvers() -> Repo {
    let repo = Repo::new();
    repo.platform_rules("waiver_approvers: [Security, author]\n");
    repo
}

fn waiver(resource: &str, expires: &str) -> String {
    format!(
        "waivers: [{{policy: stateful, resource: '{resource}', reason: retired, owner: o, expires: {expires}}}]\n"
    )
}

fn review(repo: &Repo, pull: u64, user: &str, state: &str, commit: &str) {
    let review = json!({ "pull": pull, "user": user, "state": state, "commit_id": commit });
    repo.github.seed(json!({ "reviews": [review] }));
}

#[test]
fn only_another_approvers_standing_approval_of_the_last_commit_passes_the_check() {
    let repo = with_approvers();
    let draft = repo.commit();
    // The environment has no stack, so nothing is planned; its first stack would inherit all of this.
    let exceptions = "volatile: [{resource: a, attributes: [input], reason: r, owner: o, expires: 2999-01-01}]\n\
        drift: {ignore: [{resource: b, reason: r, expires: 2999-01-01}]}\n\
        gates: {naming: advisory}\npolicy: {permissions_boundaries: [admin]}\n";
    repo.settings("lab/dev", &(waiver("aws_*", "2999-01-01") + exceptions));
    let mut run = repo.pull(1);
    let head = repo.git("rev-parse HEAD");
    review(&repo, 1, "author", "APPROVED", &head);
    review(&repo, 1, "reviewer", "APPROVED", &head);
    review(&repo, 1, "security", "APPROVED", &draft);
    run.play().ends(1, "");
    let comment = repo.comment(1);
    for part in [
        "needs the approval of `Security`.",
        "Re-run failed jobs",
        "Waives `stateful` on `aws_*`: retired (owner o, until 2999-01-01), in `lab/dev`",
        "Leaves `input` of `a` out of the approval",
        "Ignores drift in `b`",
        "Lowers `naming` from soft-mandatory to advisory",
        "Sets `policy.permissions_boundaries`",
    ] {
        assert_has(&comment, part);
    }
    review(&repo, 1, "security", "APPROVED", &head);
    review(&repo, 1, "security", "CHANGES_REQUESTED", &head);
    run.ends(1, "");
    review(&repo, 1, "security", "APPROVED", &head);
    review(&repo, 1, "security", "COMMENTED", &head);
    repo.fault(json!({ "path": "/reviews", "status": 403 }));
    run.ends(1, "")
        .says("Cannot confirm that a waiver approver");
    run.ends(0, "");
    assert_has(
        &repo.comment(1),
        "Waiver approver `security` approved: Waives",
    );
    repo.merge(1).play().ends(0, "");

    repo.settings("lab/dev", &waiver("aws_s3_*", "2998-01-01"));
    repo.pull(2).play().ends(0, "");
    repo.settings("lab/dev", &waiver("aws_s3_*", "2999-01-02"));
    repo.pull(2).play().ends(1, "");
}

#[test]
fn a_waiver_merged_past_the_check_stops_every_later_run_until_it_is_approved() {
    let repo = with_approvers();
    let in_days = |days: i32| {
        let today = jiff::Timestamp::now()
            .to_zoned(jiff::tz::TimeZone::UTC)
            .date();
        (today + days.days()).to_string()
    };
    let ignored = format!(
        "drift: {{ignore: [{{resource: later, reason: r, expires: {}}}]}}\n",
        in_days(16)
    );
    let settings = waiver("*", &in_days(14)) + &ignored;
    repo.holds("dev/a", "one").settings("lab/dev", &settings);
    repo.pull(1);
    let unapproved = "no waiver approver approved the last commit of pull request 1";
    repo.merge(1).play().ends(1, "").says(unapproved);
    // Neither a manual run nor an approved merge of something else covers it up.
    repo.manual("apply", "").play().ends(1, "").says(unapproved);
    repo.holds("dev/a", "two").pull(2);
    review(
        &repo,
        2,
        "security",
        "APPROVED",
        &repo.git("rev-parse HEAD"),
    );
    repo.merge(2).play().ends(1, "").says(unapproved);
    assert_eq!(repo.applied("dev/a"), "");

    repo.settings("lab/dev", "");
    repo.push();
    repo.settings("lab/dev", &settings);
    repo.pull(3);
    review(
        &repo,
        3,
        "security",
        "APPROVED",
        &repo.git("rev-parse HEAD"),
    );
    let mut run = repo.merge(3);
    run.play().ends(0, "dev/a applied");

    let mut scan = repo.event("schedule", "refs/heads/main", &run.sha, json!({}));
    scan.set("YIAC_MODE", "drift")
        .play()
        .ends(0, "dev/a unchanged");
    let issue = &repo.github.all("issues")[0];
    assert_has(&issue["title"].to_string(), "1 exception about to expire");
    assert_has(
        &issue["body"].to_string(),
        "The waiver of `stateful` on `*`",
    );

    repo.settings("lab/dev", &(settings + "approval: none\n"));
    repo.push()
        .play()
        .ends(1, "")
        .says("it came from no pull request");
}
