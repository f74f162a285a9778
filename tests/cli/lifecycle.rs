//! Creating, changing, moving, importing, forgetting and destroying, under both engines.

mod focus;

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox, binary};

use crate::{APP, app};

/// Applies, and gives the counts that are not zero.
fn apply(repo: &Sandbox) -> Value {
    let stack = repo.yiac("apply --yes --format json").exits(0).stack(APP);
    assert_eq!(stack["status"], "applied");
    stack["counts"]
        .as_object()
        .unwrap()
        .clone()
        .into_iter()
        .filter(|(_, count)| count != 0)
        .collect()
}

fn whole_life(engine: &str) {
    let repo = app(
        "local_file: {a: {filename: a.txt, content: one}}\nresource.random_id: {n: {byte_length: 2}}",
    );
    repo.write(
        "config.yaml",
        format!("backend: {{type: local, key: lab}}\nengine: {{name: {engine}}}"),
    );
    assert_eq!(
        repo.yiac("plan --format json").exits(0).stack(APP)["status"],
        "changes"
    );
    assert!(!repo.exists("a.txt"));
    assert_eq!(apply(&repo), json!({"create": 2, "output": 1}));
    assert_eq!(
        repo.yiac("plan --format json").exits(0).stack(APP)["status"],
        "unchanged"
    );
    let outputs = repo.yiac("output --format json").exits(0).stack(APP)["outputs"].take();
    assert_eq!(
        outputs,
        json!({"local_file.a": {"filename": repo.root.join("a.txt")}})
    );

    // No entry uses the random provider any more, but state does.
    repo.stack(APP, "local_file: {b: {filename: a.txt, content: one}}");
    repo.yiac("plan")
        .exits(0)
        .says("give the new entry `moved_from: local_file.a`")
        .says("1 to create, 2 to delete");
    repo.stack(
        APP,
        "local_file: {b: {filename: a.txt, content: one, moved_from: a}}",
    );
    assert_eq!(apply(&repo), json!({"move": 1, "delete": 1, "output": 2}));

    repo.stack(APP, "forget: [local_file.b]\nresource.random_integer: {i: {min: 1, max: 9, import_id: '5,1,9'}}");
    assert_eq!(apply(&repo), json!({"forget": 1, "import": 1, "output": 1}));
    assert_eq!(repo.read("a.txt"), "one");

    repo.stack(
        APP,
        "resource.random_integer: {j: {min: 1, max: 9, moved_from: i}}",
    );
    assert_eq!(apply(&repo), json!({"move": 1}));
    repo.stack(
        APP,
        "resource.random_integer: {j: {min: 1, max: 8, lifecycle: {ignore_changes: [max], prevent_destroy: true}}}",
    );
    repo.yiac("plan").exits(0).says("Plan: no changes");
    repo.yiac("destroy --yes").exits(1).says("prevent_destroy");

    assert_eq!(apply(repo.stack(APP, "")), json!({"delete": 1}));
    assert_eq!(
        repo.yiac(&format!("run {APP} -- state list"))
            .exits(0)
            .stdout,
        ""
    );
}

#[test]
fn whole_life_under_opentofu() {
    whole_life("opentofu");
}

#[test]
fn whole_life_under_terraform() {
    whole_life("terraform");
}

#[test]
fn a_raw_resource_moves_into_a_module_and_back() {
    let repo = app("");
    let raw = format!(
        "{{filename: {}/a, content: x, file_permission: 0600, directory_permission: 0755",
        repo.root.display()
    );
    apply(repo.stack(APP, &format!("resource.local_file: {{a: {raw}}}}}")));
    repo.stack(
        APP,
        "local_file: {a: {content: x, moved_from: resource.local_file.a}}",
    );
    assert_eq!(apply(&repo), json!({"move": 1, "output": 1}));
    repo.stack(
        APP,
        &format!("resource.local_file: {{a: {raw}, moved_from: local_file.a}}}}"),
    );
    assert_eq!(apply(&repo), json!({"move": 1, "output": 1}));
}

#[test]
fn apply_asks_first() {
    let repo = app("local_file: {a: {content: x}}");
    let answer = |answer: &str| {
        let mut command = repo.command(binary());
        let mut child = command
            .arg("apply")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(answer.as_bytes())
            .unwrap();
        Outcome::from(child.wait_with_output().unwrap()).says("create local_file.a")
    };
    answer("").exits(3);
    answer("no\n").exits(3).says("nothing was applied");
    assert!(!repo.exists("a"));
    answer("yes\n").exits(0);
    assert!(repo.exists("a"));
}

#[test]
fn any_text_reaches_state_unchanged() {
    let pieces = [
        "$",
        "%",
        "{",
        "}",
        "${",
        "%{",
        "$${",
        "\\",
        "\"",
        "\n",
        "\r",
        "\t",
        "~",
        " ",
        "a",
        "é",
        "//",
        "\u{1f600}",
        "\u{1}",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let texts: Vec<String> = (0..300)
        .map(|_| {
            (0..rng.usize(1..8))
                .map(|_| pieces[rng.usize(..pieces.len())])
                .collect()
        })
        .collect();
    let keyed: Value = texts
        .iter()
        .map(|text| (text.clone(), text.clone()))
        .collect();
    let repo = app(&format!(
        "resource.terraform_data:\n  a:\n    input: {{plain: {keyed}, json: !json {keyed}, joined: !join {}, file: !file f.txt, yaml: !yaml [a]}}\n",
        json!(texts)
    ));
    apply(repo.write("environments/lab/dev/app/f.txt", texts.concat()));
    let state: Value =
        serde_json::from_str(&repo.read("../state/lab/lab/dev/app/terraform.tfstate")).unwrap();
    let input = &state["resources"][0]["instances"][0]["attributes"]["input"]["value"];
    assert_eq!(input["plain"], keyed);
    assert_eq!(
        serde_json::from_str::<Value>(input["json"].as_str().unwrap()).unwrap(),
        keyed
    );
    assert_eq!(
        (&input["joined"], &input["file"], &input["yaml"]),
        (
            &json!(texts.concat()),
            &json!(texts.concat()),
            &json!("- \"a\"\n")
        )
    );
}

#[test]
fn a_consumers_module_gets_its_submodules_and_the_files_it_reads() {
    let repo = app("greeter: {a: {}}\ndata.local_file: {own: {filename: main.tf.json}}");
    repo.write(
        "modules/greeter/main.tf",
        "module \"in\" { source = \"../../shared/inner\" }\noutput \"text\" { value = module.in.text }",
    );
    repo.write(
        "shared/inner/main.tf",
        "output \"text\" { value = file(\"${path.module}/../words.txt\") }",
    );
    assert_eq!(
        apply(repo.write("shared/words.txt", "hello")),
        json!({"output": 1})
    );
    repo.yiac("output")
        .exits(0)
        .says("greeter.a.text = \"hello\"");
}

#[test]
fn what_forget_names_is_never_destroyed() {
    let repo = app(
        "resource.terraform_data: {a: {}}\nlocal_file: {example.com: {filename: kept, content: x}}",
    );
    repo.yiac("apply --yes").exits(0);
    repo.stack(
        APP,
        "local_file: {b: {filename: kept, content: x, moved_from: example.com}}\nforget: [terraform_data.a]",
    );
    repo.yiac("destroy --yes")
        .exits(3)
        .says("Apply the `forget` first");
    repo.yiac("apply --yes")
        .exits(0)
        .says("Apply: 1 moved, 1 forgotten");
}
