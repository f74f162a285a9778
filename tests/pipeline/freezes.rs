//! A freeze stops applies, and the way through it leaves a reason in the evidence.

use serde_json::json;

use crate::repo::{Repo, assert_has};

const FREEZE: &str = "freezes: [{from: 2000-01-01, until: 2999-01-01, reason: year end}]\n";

#[test]
fn a_freeze_holds_from_the_moment_of_its_merge_and_only_a_manual_runs_reason_gets_through() {
    let repo = Repo::new();
    repo.holds("dev/a", "one").push();
    // Its reason was given before there was a freeze, and so is not about this one.
    let mut waiting = repo.manual("apply", "");
    waiting.set("YIAC_BREAK_GLASS", "just in case");
    let mut waiting = waiting.until_approval();
    repo.settings("lab/dev", FREEZE)
        .settings("lab/dev/a", "freezes: []\n");
    let mut merge = repo.push();
    (waiting.approve().apply().ends(3, "dev/a blocked"))
        .says("It is frozen from 2000-01-01 until 2999-01-01 (year end).");

    merge.set("YIAC_BREAK_GLASS", "written into the workflow");
    merge.play().ends(3, "dev/a blocked");
    assert_eq!(
        merge.outputs["jobs"],
        json!([]),
        "nobody is asked to approve"
    );
    repo.yiac("apply --yes").exits(3).says("--break-glass");
    assert_eq!(repo.applied("dev/a"), "");

    repo.holds("dev/a", "two")
        .pull(1)
        .play()
        .ends(0, "dev/a changes");
    assert_has(&repo.comment(1), "1 to create; 1 stack frozen");
    assert_has(
        &repo.comment(1),
        "This will not apply until the freeze ends",
    );
    repo.settings("lab/dev", "");
    repo.pull(1).play().ends(3, "dev/a blocked");
    assert_has(
        &repo.comment(1),
        "Lifts or shortens the freeze from 2000-01-01",
    );

    repo.git("checkout --quiet main");
    let mut urgent = repo.manual("apply", "");
    urgent
        .set("GITHUB_ACTOR", "oncall")
        .set("YIAC_BREAK_GLASS", "incident 7\n::error::x");
    let mut urgent = urgent.until_approval();
    assert_has(
        &urgent.summary,
        "`oncall` broke the glass, for this reason: incident 7",
    );
    urgent.approve().apply().ends(0, "dev/a applied");
    let records = repo.github.all("deployments");
    let evidence = records
        .iter()
        .find(|it| it["payload"]["kind"] == "evidence")
        .unwrap();
    assert_eq!(
        evidence["payload"]["applies"][0]["freeze"],
        json!({
            "from": "2000-01-01", "until": "2999-01-01", "reason": "year end",
            "break_glass": { "by": "oncall", "reason": "incident 7 ::error::x" },
        })
    );

    repo.remove("lab/dev");
    repo.push()
        .play()
        .ends(3, "dev/a blocked")
        .says("It is frozen");
    assert_eq!(repo.applied("dev/a"), "one");
}
