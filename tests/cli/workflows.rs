//! What the platform's own workflows promise, where only GitHub can run them.

use std::path::Path;

use serde_json::Value;
use yiac_config::{Disk, NoTags, Shape, conform, load_yaml};
use yiac_test::project;

pub fn load(file: &Path) -> Value {
    let (folder, name) = (
        Disk::open(file.parent().unwrap()).unwrap(),
        file.file_name().unwrap().to_str().unwrap(),
    );
    let mut errors = Vec::new();
    let document = load_yaml(&folder, name, &mut errors).unwrap().remove(0);
    let workflow = conform(
        &document,
        &Shape::Any,
        name,
        &mut NoTags {
            errors: &mut errors,
            whole: true,
        },
    )
    .to_json();
    assert!(errors.is_empty(), "{errors:?}");
    workflow
}

fn own(name: &str) -> Value {
    load(&project().join(format!(".github/workflows/{name}.yml")))
}

#[test]
fn every_job_of_the_platform_team_has_a_time_limit_that_its_caller_can_raise() {
    for name in ["ci", "compat", "consumers", "release", "self-test-round"] {
        let workflow = own(name);
        let is_called = workflow["on"].get("workflow_call").is_some();
        for (id, job) in workflow["jobs"]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(_, job)| job["uses"].is_null())
        {
            let limit = &job["timeout-minutes"];
            assert!(!limit.is_null(), "{name}: {id}");
            assert!(
                !is_called || limit.to_string().contains("inputs.timeout-minutes"),
                "{name}: {id}"
            );
        }
    }
}

#[test]
fn a_manual_release_run_only_builds_and_a_private_platform_skips_the_attestation() {
    let release = own("release");
    let jobs = &release["jobs"];
    assert!(release["on"].get("workflow_dispatch").is_some() && jobs["build"]["if"].is_null());
    assert_eq!(
        [&jobs["publish"]["if"], &jobs["compat"]["needs"]],
        ["github.event_name == 'push'", "publish"]
    );
    let conditional: Vec<_> = jobs["publish"]["steps"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| !it["if"].is_null())
        .collect();
    let [step] = conditional[..] else {
        panic!("{conditional:?}")
    };
    assert!(
        step["uses"].to_string().contains("attest")
            && step["if"]
                .to_string()
                .contains("!github.event.repository.private")
    );
}

#[test]
fn only_plan_jobs_use_the_cache_that_a_plan_can_write() {
    let mut cached = Vec::new();
    for name in [
        "pipeline",
        "plan",
        "wave",
        "drift",
        "compat",
        "consumers",
        "self-test-round",
    ] {
        let workflow = own(name);
        let steps = workflow["jobs"]
            .as_object()
            .unwrap()
            .values()
            .filter_map(|job| job["steps"].as_array())
            .flatten();
        let launches = steps
            .map(|step| &step["with"])
            .filter(|with| with["args"].is_string());
        cached.extend(
            launches
                .filter(|with| with["cache"] != false)
                .map(|with| with["args"].clone()),
        );
    }
    assert_eq!(cached, ["ci plan", "ci plan"]);
}
