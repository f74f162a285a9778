//! Input past a limit is refused, and input below it is answered, under a cap on memory and processor time.

use serde_json::json;
use yiac_test::{Outcome, Sandbox, binary};

use crate::{APP, app, change, plan_of};

fn capped(repo: &Sandbox, args: &str) -> Outcome {
    let script = format!("ulimit -d 1500000; ulimit -t 60; exec \"$0\" {args}");
    Outcome::of(
        repo.command("sh")
            .args(["-c", &script])
            .arg(binary())
            .env("RAYON_NUM_THREADS", "2"),
    )
}

fn nested(open: &str, inner: &str, close: &str, times: usize) -> String {
    format!("{}{inner}{}", open.repeat(times), close.repeat(times))
}

#[test]
fn yaml_past_a_limit_is_refused() {
    let doubling: String = (1..40)
        .map(|n| format!("x-{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))
        .collect();
    let repo = app("");
    repo.write(&format!("environments/{APP}/big"), "a".repeat(10 << 20));
    for (yaml, message) in [
        (
            format!("x-0: &a0 text\n{doubling}"),
            "aliases expand to more than 64 MiB",
        ),
        (
            format!(
                "x-0:\n{}",
                nested(" &a [", &"1,\n ".repeat(100_000), "]", 45)
            ),
            "aliases expand to more than 64 MiB",
        ),
        (
            format!("a: {}", nested("[", "", "]", 100)),
            "nested more than 48",
        ),
        ("#".repeat(17 << 20), "larger than 16 MiB"),
        (
            format!(
                "resource.terraform_data: {{a: {{input: [{}]}}}}",
                "!file big, ".repeat(300)
            ),
            "adds more than 64 MiB",
        ),
    ] {
        capped(repo.stack(APP, &yaml), "validate")
            .exits(2)
            .says(message)
            .says("Found 1 error");
    }
    capped(
        repo.write(
            &format!("environments/{APP}/resources.yaml"),
            b"\xff\xfea\0",
        ),
        "validate",
    )
    .exits(2)
    .says("not UTF-8");
}

#[test]
fn hcl_rego_and_plans_past_a_limit_are_refused() {
    let repo = app("own: {a: {}}");
    repo.write(
        "modules/own/main.tf",
        format!("locals {{ a = {} }}", nested("[", "", "]", 100_000)),
    );
    capped(&repo, "validate").exits(2).says("invalid HCL");
    let grow = |path: &str| {
        std::fs::File::create(repo.root.join(path))
            .unwrap()
            .set_len(3 << 30)
            .unwrap()
    };
    grow("modules/own/main.tf");
    capped(&repo, "validate")
        .exits(2)
        .says("larger than 64 MiB");
    grow("plan.json");
    capped(&repo, "check plan.json")
        .exits(2)
        .says("larger than 512 MiB");
    let deep = format!(
        "{{\"format_version\": \"1.2\", \"resource_changes\": {}}}",
        nested("[", "", "]", 100_000)
    );
    capped(repo.write("plan.json", deep), "check plan.json")
        .exits(2)
        .says("recursion limit");
    repo.write("plan.json", plan_of([]).to_string());
    repo.write(
        "p/p.rego",
        format!("package p\ndeny := {}", nested("[\n", "", "]\n", 5000)),
    );
    capped(&repo, "check plan.json --policy p")
        .exits(3)
        .says("could not run");
}

#[test]
fn a_large_secret_and_locals_that_multiply_are_answered() {
    let repo = Sandbox::local();
    let mut rng = fastrand::Rng::with_seed(7);
    let secret: String = (0..400_000).map(|_| rng.alphanumeric()).collect();
    let after = json!({ "password": secret, "copy": format!("a {secret}"), "script": "password: ".repeat(2000) });
    let mut created = change("thing.a", &["create"], json!(null), after);
    created["change"]["after_sensitive"] = json!({ "password": true });
    repo.write("plan.json", plan_of([created]).to_string());
    capped(&repo, "check plan.json")
        .exits(0)
        .never_says(&secret[..20]);

    let locals: String = (1..9)
        .map(|n| {
            format!(
                "l{n} = \"{}\"\n",
                format!("${{local.l{}}}", n - 1).repeat(20)
            )
        })
        .collect();
    repo.write(
        "root/main.tf",
        format!("locals {{\nl0 = \"a\"\n{locals}read = file(local.l8)\n}}"),
    );
    repo.edit(
        "config.yaml",
        "\n",
        "\nstacks: [{path: root, environment: dev}]",
    )
    .commit();
    // The path is too long to work out, and its start lies in the root's own folder.
    repo.write("README.md", "elsewhere");
    let affected = || capped(&repo, "list --changed-since HEAD").exits(0).stdout;
    assert_eq!(affected(), "");
    repo.write("root/more.tf", "# beside");
    assert!(affected().starts_with("root"));
}
