//! What holds for any input, tried on seeded random ones.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox, binary};

use crate::{APP, app, change, check, plan_of};

fn text(rng: &mut Rng, pieces: &[&str], most: usize) -> String {
    (0..rng.usize(1..=most))
        .map(|_| pieces[rng.usize(..pieces.len())])
        .collect()
}

#[track_caller]
fn assert_refused_in_words(outcome: Outcome) {
    outcome.exits(2).never_says("panicked");
}

#[test]
fn garbled_references_types_and_selectors_get_an_error_and_no_crash() {
    let rng = &mut Rng::with_seed(2);
    let path = [
        "resource",
        "terraform_data",
        "local_file",
        "a",
        ".",
        ".",
        "[",
        "]",
        "\"",
        "0",
        "-1",
        "*",
        ":",
        "/",
        "é",
        " ",
    ];
    let types = [
        "object(",
        "list(",
        "map(",
        "tuple(",
        "optional(",
        "string",
        "any",
        "{",
        "}",
        "[",
        "]",
        ")",
        "a=",
        ",",
        "1",
    ];
    let repo = Sandbox::local();
    for n in 0..500 {
        let reference = json!(text(rng, &path, 9));
        repo.stack(
            &format!("lab/refs/s{n}"),
            &format!("resource.terraform_data: {{a: {{}}, b: {{input: !ref {reference}}}}}"),
        );
        repo.write(
            &format!("modules/m{n}/main.tf"),
            format!("variable \"v\" {{\n type = {}\n}}\n", text(rng, &types, 6)),
        );
        repo.stack(
            &format!("lab/types/s{n}"),
            &format!("m{n}: {{a: {{v: [{{a: 1}}]}}}}"),
        );
    }
    assert_refused_in_words(repo.yiac("validate"));

    let repo = app("");
    for _ in 0..40 {
        let selector = text(
            rng,
            &[
                "lab", "/", "*", "**", "[", "]", "{", "}", ",", "\\", "..", "é", "!",
            ],
            6,
        ) + "x";
        assert_refused_in_words(Outcome::of(
            repo.command(binary()).args(["list", &selector]),
        ));
    }
}

#[test]
fn different_names_never_share_an_address() {
    let rng = &mut Rng::with_seed(3);
    let names: BTreeSet<_> = (0..1000)
        .map(|_| {
            text(
                rng,
                &["a", "A", "_", "__", "-", ".", "1", "é", " ", "2d"],
                4,
            )
        })
        .collect();
    let entries: Value = names.iter().map(|name| (name.clone(), json!({}))).collect();
    let repo =
        app(&json!({"m": entries, "m_a": entries, "m_a_1": entries, "resource.terraform_data": entries}).to_string());
    for module in ["m", "m_a", "m_a_1"] {
        repo.write(
            &format!("modules/{module}/main.tf"),
            "output \"a\" { value = 1 }",
        );
    }
    let root: Value =
        serde_json::from_str(&repo.yiac(&format!("render {APP}")).exits(0).stdout).unwrap();
    assert_eq!(root["module"].as_object().unwrap().len(), 3 * names.len());
    assert_eq!(
        root["resource"]["terraform_data"]
            .as_object()
            .unwrap()
            .len(),
        names.len()
    );
}

#[test]
fn the_order_of_yaml_and_its_split_into_files_change_nothing() {
    let rng = &mut Rng::with_seed(4);
    let (repo, mut roots) = (Sandbox::local(), BTreeSet::new());
    for _ in 0..8 {
        let mut files = [String::new(), String::new(), String::new()];
        let mut numbers: Vec<_> = (1..30).collect();
        rng.shuffle(&mut numbers);
        for n in numbers {
            let mut keys = [
                format!(
                    "content: !join [{n}, !ref resource.terraform_data.t{}.id]",
                    n / 2 + 1
                ),
                "file_permission: '0600'".into(),
                format!("filename: f{n}"),
            ];
            rng.shuffle(&mut keys);
            let mut types = [
                format!("local_file: {{f{n}: {{{}}}}}", keys.join(", ")),
                format!("resource.terraform_data: {{t{n}: {{input: {n}}}}}"),
            ];
            rng.shuffle(&mut types);
            files[rng.usize(..3)] += &format!("---\n{}\n", types.join("\n"));
        }
        repo.stack(APP, &files[0]);
        repo.write(&format!("environments/{APP}/a.yml"), &files[1])
            .write(&format!("environments/{APP}/z.yaml"), &files[2]);
        roots.insert(repo.yiac(&format!("render {APP}")).exits(0).stdout);
    }
    assert_eq!(roots.len(), 1);
}

/// Makes nested values, each with its mask of sensitive parts. Hidden text starts with `veiled`, and the rest with `plain`.
fn masked(rng: &mut Rng, depth: usize, is_hidden: bool) -> (Value, Value) {
    let marks = !is_hidden && rng.u8(..4) == 0;
    let word = |rng: &mut Rng| {
        format!(
            "{}{}",
            if is_hidden || marks {
                "veiled"
            } else {
                "plain"
            },
            rng.u32(..)
        )
    };
    let (value, mask) = if depth == 0 {
        let wraps: [fn(String) -> String; 3] = [
            |it| it,
            |it| format!("one\n{it}\n"),
            |it| json!({ "a": it }).to_string(),
        ];
        (json!(wraps[rng.usize(..3)](word(rng))), json!(false))
    } else {
        let parts: Vec<_> = (0..rng.usize(1..4))
            .map(|_| masked(rng, depth - 1, is_hidden || marks))
            .collect();
        if rng.bool() {
            let (values, masks): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
            (values.into(), masks.into())
        } else {
            let keyed: Vec<_> = parts.into_iter().map(|part| (word(rng), part)).collect();
            let values = keyed
                .iter()
                .map(|(key, part)| (key.clone(), part.0.clone()))
                .collect();
            (
                values,
                keyed.into_iter().map(|(key, part)| (key, part.1)).collect(),
            )
        }
    };
    (value, if marks { json!(true) } else { mask })
}

#[test]
fn no_sensitive_value_or_key_survives_into_any_view() {
    let rng = &mut Rng::with_seed(5);
    let plan = plan_of((0..120).map(|n| {
        let actions = [
            &["create"][..],
            &["update"],
            &["delete", "create"],
            &["delete"],
        ][n % 4];
        let mut it = change(&format!("thing.r{n}"), actions, json!(null), json!(null));
        for (side, absent) in [("before", "create"), ("after", "delete")] {
            if actions != [absent] {
                let depth = rng.usize(..3);
                let (value, mask) = masked(rng, depth, false);
                it["change"][side] = json!({ "v": value });
                it["change"][format!("{side}_sensitive")] = json!({ "v": mask });
            }
        }
        it
    }));
    assert!(plan.to_string().matches("veiled").count() > 100);
    for format in ["text", "markdown", "json"] {
        check(&app(""), &plan, &format!("--format {format}"))
            .exits(0)
            .says("plain")
            .never_says("veiled");
    }
}

#[test]
fn changing_any_visible_value_changes_the_digest() {
    let rng = &mut Rng::with_seed(6);
    let value = Value::from_iter((0..4).map(|_| masked(rng, 2, false).0)).to_string();
    let places: Vec<_> = ["plain", "veiled"]
        .iter()
        .flat_map(|word| value.match_indices(word))
        .map(|(at, _)| at)
        .collect();
    let repo = app("");
    let digest = |at: &usize| {
        let after =
            serde_json::from_str::<Value>(&format!("{}x{}", &value[..*at], &value[*at..])).unwrap();
        let plan = plan_of([change(
            "thing.a",
            &["create"],
            json!(null),
            json!({ "v": after }),
        )]);
        let report: Value =
            serde_json::from_str(&check(&repo, &plan, "--format json").exits(0).stdout).unwrap();
        report["stacks"][0]["digest"].to_string()
    };
    assert!(places.len() > 10);
    assert_eq!(
        places.iter().map(digest).collect::<BTreeSet<_>>().len(),
        places.len()
    );
}

#[test]
fn changing_the_action_or_the_address_changes_the_digest() {
    let actions = [
        &["create"][..],
        &["update"],
        &["delete"],
        &["forget"],
        &["delete", "create"],
        &["create", "delete"],
        &["create", "forget"],
    ];
    let (repo, mut digests) = (app(""), BTreeSet::new());
    for (address, actions) in ["thing.a", "thing.b"]
        .iter()
        .flat_map(|address| actions.map(|it| (address, it)))
    {
        let plan = plan_of([change(address, actions, json!({"v": 1}), json!({"v": 2}))]);
        assert!(digests.insert(
            check(&repo, &plan, "--format json").exits(0).json()["stacks"][0]["digest"].to_string()
        ));
    }
}
