use serde_json::json;

use super::*;
use crate::{NoTags, Shape, conform};

fn load(file: &str) -> Node {
    let (tree, mut errors) = (MemoryTree([(String::new(), file)].into()), Vec::new());
    let last = load_yaml(&tree, "", &mut errors).and_then(|mut all| all.pop());
    assert!(errors.is_empty(), "{errors:?} in:\n{file}");
    last.unwrap()
}

/// Sets the value at a path of keys below `a`, in the file's last document.
fn set(file: &str, keys: &[&str], value: &Value) -> Option<String> {
    let name = load(file).pairs().last().unwrap().0.span.clone();
    let entry = Slot::of_entry(&name).unwrap();
    let slot = keys.iter().fold(entry, |slot, key| slot.below(key));
    slot.set(file, value)
}

#[test]
fn an_edit_keeps_the_layout_and_the_comments() {
    #[rustfmt::skip]
    let cases = [
        ("a:\n  b:   1   # é\n  c: 2\n", json!(3), "a:\n  b:   3   # é\n  c: 2\n"),
        ("a: {b: 10.0.0.0/8}", json!("10.1.0.0/16"), "a: {b: 10.1.0.0/16}"),
        ("a: {b: 'x' , c: 2}", json!("y"), "a: {b: 'y' , c: 2}"),
        ("a: {b: \"x\"  }", json!("y"), "a: {b: \"y\"  }"),
        ("z: 1\n---\na:\n  b: &n x\n", json!("007"), "z: 1\n---\na:\n  b: &n \"007\"\n"),
        ("a:\n  b: | # why\n     x\n\n  c: 1\n", json!("y\n\nz"), "a:\n  b: |- # why\n     y\n\n     z\n\n  c: 1\n"),
        ("a:\n  b: >\n    x\n  c: 1\n", json!("w"), "a:\n  b: w\n  c: 1\n"),
        ("a:\n  b: # none\n  c: 1\n", json!(2), "a:\n  b: 2 # none\n  c: 1\n"),
        ("a:\n  c: !ref x.y # c\n\n# end", json!(1), "a:\n  c: !ref x.y # c\n  b: 1\n\n# end"),
        ("a:\n  c:\n  - |\n    # x\n", json!(1), "a:\n  c:\n  - |\n    # x\n  b: 1\n"),
        ("a:\n", json!(1), "a: {b: 1}\n"),
        ("a: {}", json!(1), "a: {b: 1}"),
        ("a: { c: [1] }", json!(1), "a: { c: [1], b: 1 }"),
        ("a: {\n  c: 1 # c\n }\n", json!(1), "a: {\n  c: 1, # c\n  b: 1\n }\n"),
        ("a:\n  b: 1\n  c: 2\n", json!(null), "a:\n  c: 2\n"),
        ("a:\n  b: 1 # why\n  c: 2\n", json!(null), "a:\n  # why\n  c: 2\n"),
        ("a: # all\n  b: 1\n", json!(null), "a: {} # all\n"),
        ("a: {c: 2, b: 1}", json!(null), "a: {c: 2}"),
        ("a: {b: 1, c: 2}", json!(null), "a: {c: 2}"),
        ("a:\n  b: [x, y]\n", json!(["w", "x", "z", "q"]), "a:\n  b: [w, x, z, q]\n"),
        ("a:\n  b:\n  - x # x\n  - z # z\n", json!(["x", "w", "z"]), "a:\n  b:\n  - x # x\n  - w\n  - z # z\n"),
        ("a:\n  b:\n    - x\n    - z\n", json!([]), "a:\n  b: []\n"),
    ];
    for (file, value, expected) in cases {
        for line_break in ["\n", "\r\n"] {
            let [file, expected] = [file, expected].map(|it| it.replace('\n', line_break));
            assert_eq!(set(&file, &["b"], &value), Some(expected));
        }
    }
}

#[test]
fn what_is_not_written_out_or_would_lose_a_comment_is_refused() {
    for (file, value) in [
        ("a: {b: !sub x}", json!("y")),
        ("z: &z 1\na: {b: *z}", json!(2)),
        ("a: {b: [!ref x.y]}", json!(["y"])),
        ("a: {b: &n 1, c: *n}", json!(null)),
        ("a:\n  c: 1\n  b:\n    - x # x\n    - y\n", json!(null)),
    ] {
        assert_eq!(set(file, &["b"], &value), None, "{file}");
    }
}

#[test]
fn any_text_stays_text_wherever_it_is_put() {
    const PIECES: &str = "a|B|0|7|.| |\n|\r|\t|'|\"|\\|#|: |,|-|- |[|]|{|}|${|%|!ref|*|&|?|<<|~|null|true|no|1e3|0x|---|>|é|\u{85}|\u{2028}|\u{feff}|\0|\u{1b}|\u{1f600}";
    let pieces: Vec<_> = PIECES.split('|').chain(["|"]).collect();
    let files = [
        "# top\na:\n  b: old # b\n  c: [p] # c\n",
        "a: {b: 'old', c: [\"p\"]} # a",
        "a:\r\n  c:\r\n    - p # p\r\n  b: | # b\r\n    old\r\n",
        "a: {\n  b: old, # b\n  c: [\n    p,\n  ]\n }\n",
    ];
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text = || -> String {
            let picks = (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]);
            picks.collect()
        };
        let (value, item, key) = (text(), text(), text());
        let mut file = files[seed as usize % files.len()].to_owned();
        let expected = json!({ "b": value, "c": ["p", item], &key: value });
        for (name, value) in expected.as_object().unwrap() {
            let edited = set(&file, &[name], value);
            file = edited.unwrap_or_else(|| panic!("seed {seed}: {name:?}: {value} in:\n{file}"));
        }
        let mut errors = Vec::new();
        let mut context = NoTags {
            errors: &mut errors,
            whole: true,
        };
        let read = conform(&load(&file), &Shape::Document, "", &mut context);
        assert_eq!(read.to_json()["a"], expected, "seed {seed}:\n{file}");
    }
}
