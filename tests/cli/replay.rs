//! `show` gives the same plan from recorded schemas as from the providers themselves.

use serde_json::Value;
use yiac_test::{Sandbox, Service, files};

use crate::{APP, app};

/// Keeps what `show` prints with the replay and without it.
const COMPARE: &str = r#"if [ "$2" = show ] && [ -n "$TF_REATTACH_PROVIDERS" ]; then
  "$real" "$@" >replayed.json; env -u TF_REATTACH_PROVIDERS "$real" "$@" >direct.json
fi"#;

fn shown(repo: &Sandbox) -> [Value; 2] {
    // The engines list these in no fixed order.
    ["replayed.json", "direct.json"].map(|name| {
        let mut plan: Value = serde_json::from_str(&repo.read(name)).unwrap();
        plan["relevant_attributes"]
            .as_array_mut()
            .into_iter()
            .for_each(|all| all.sort_by_key(Value::to_string));
        plan
    })
}

#[test]
fn both_engines_show_the_same_plan_either_way() {
    for (engine, program) in [("opentofu", "tofu"), ("terraform", "terraform")] {
        let kept = "data.aws_region: {a: {}}\nresource.random_password: {a: {length: 9}}\n";
        let (aws, mut repo) = (
            Service::aws(),
            app(&format!(
                "{kept}resource.aws_iam_user: {{old: {{name: old}}}}"
            )),
        );
        repo.edit(
            "config.yaml",
            "\n",
            &format!("\nengine: {{name: {engine}}}\nproviders: {{aws: {{region: eu-west-1}}}}"),
        );
        repo.reach(&aws);
        repo.write(
            ".env",
            "AWS_ACCESS_KEY_ID=local\nAWS_SECRET_ACCESS_KEY=local\n",
        )
        .yiac("apply --yes")
        .exits(0);
        repo.stack(APP, &format!("{kept}aws_vpc: {{a: {{cidr_block: 10.0.0.0/16}}}}\nresource.aws_ssm_parameter: {{a: {{name: a, type: String, value: b}}}}"));
        repo.wrap(program, COMPARE);
        repo.yiac("plan").exits(0).says("1 to delete");
        let [replayed, direct] = shown(&repo);
        assert_eq!(replayed, direct);
    }
}

#[test]
fn a_recording_that_does_not_fit_is_not_used_and_a_restored_one_is_made_again() {
    let mut repo = app("resource.random_password: {a: {length: 9}}");
    repo.set("YIAC_CACHE_DIR", repo.beside("store"));
    let plan = repo
        .yiac("plan --verbose")
        .exits(0)
        .never_says("schemas")
        .stdout;
    let stored = |name: &str| {
        files(&repo.beside("store"))
            .into_iter()
            .find(|it| it.ends_with(name))
            .unwrap()
    };
    let (recording, stamp) = (stored("answers/0"), stored("stamp"));
    std::fs::remove_file(&recording).unwrap();
    std::fs::write(&recording, "").unwrap();
    assert_eq!(
        repo.yiac("plan --verbose")
            .exits(0)
            .says("the recorded schemas do not fit")
            .stdout,
        plan
    );
    std::fs::write(stamp, "from another machine").unwrap();
    assert_eq!(
        repo.yiac("plan --verbose")
            .exits(0)
            .never_says("schemas")
            .stdout,
        plan
    );
}
