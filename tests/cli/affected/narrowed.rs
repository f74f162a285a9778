//! Change detection leaves most stacks alone, and must still give the answer of a full comparison.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use yiac_test::{Outcome, Sandbox};

const CONFIG: &str = "backend: {type: local, key: lab}
stacks:
  - {path: 'units/*', environment: old, kind: terragrunt}
  - {path: legacy, environment: lab/e}
";
const WHOLE: &str = "every stack is loaded";

/// Files, each with the contents that it may have. An empty one stands for no file. The first are valid together.
fn choices() -> BTreeMap<String, Vec<String>> {
    let data = |input: &str| format!("resource.terraform_data: {{x: {{input: {input}}}}}\n");
    let read = |stack: &str, attribute: &str| {
        data(&format!(
            "!ref {stack}:resource.terraform_data.x.{attribute}"
        ))
    };
    let looped = |keys: &str| format!("resource.terraform_data: {{l: {{for_each: {keys}}}}}\n");
    let mut all = BTreeMap::new();
    let mut add = |path: &str, contents: &[&str]| {
        all.insert(
            path.to_owned(),
            Vec::from_iter(contents.iter().map(|it| it.to_string())),
        );
    };
    // An environment reads only from those before it, in each way that the text could hide that.
    for (before, name) in [("a", "b"), ("a", "c"), ("b", "d"), ("c", "e")] {
        let other = format!("lab/{before}/one");
        add(
            &format!("environments/lab/{name}/two/resources.yaml"),
            &[
                &data("own"),
                &data("other"),
                &read("one", "id"),
                &read(&other, "id"),
                &read(&other, "output"),
                &data(&format!(
                    "!ref \"lab\\x2f{before}/one:resource.terraform_data.x.id\""
                )),
                &data("!ref \"${hub}/one:resource.terraform_data.x.id\""),
                &data(&format!("!ref \"{other}:resource.terraform_data.l[*].id\"")),
                &data(&format!("!file ../../{before}/one/note.txt")),
                &data("!file ../../../../shared/note.txt"),
                &data("!zip ../../../../shared"),
                &data("!ref legacy:output.note"),
                &data("!ref lab/u/web:output.size"),
                "thing: {t: {}}",
            ],
        );
        let hub = format!("vars: {{hub: lab/{before}}}\n");
        add(
            &format!("environments/lab/{name}/common_vars.yaml"),
            &[
                &hub,
                &format!("{hub}after: [lab/{before}]\n"),
                &format!("{hub}gates: {{opa: advisory}}\n"),
            ],
        );
    }
    for name in ["a", "b", "c", "d", "e"] {
        let dir = format!("environments/lab/{name}/one");
        let inputs = [
            "1",
            "2",
            "!secret TOKEN",
            "!file note.txt",
            "!path note.txt",
        ]
        .map(data);
        let mut inputs = Vec::from_iter(inputs.iter().map(String::as_str));
        let commented = data("1") + "# A comment.\n";
        inputs.push(&commented);
        add(&format!("{dir}/resources.yaml"), &inputs);
        add(
            &format!("{dir}/loop.yaml"),
            &[&looped("[p]"), &looped("[]")],
        );
        add(&format!("{dir}/note.txt"), &["one", "two"]);
    }
    add("environments/lab/a/new/resources.yaml", &["", &data("1")]);
    add(
        "environments/lab/d/one/common_vars.yaml",
        &["", "id: lab/d/moved"],
    );
    add(
        "environments/lab/u/common_vars.yaml",
        &[
            "use: {web: {}}",
            "use: {web: {with: {size: 2}}}",
            "use: {web: {with: {size: !ref 'lab/a/one:resource.terraform_data.x.id'}}}",
            "use: {web: {}, api: {blueprint: web}}",
        ],
    );
    let input = |default: u8| format!("inputs: {{size: {{type: string, default: {default}}}}}");
    add("blueprints/web/blueprint.yaml", &[&input(1), &input(2)]);
    let sized = |more: &str| format!("{}outputs: {{size: !var size}}\n", data(more));
    add(
        "blueprints/web/resources.yaml",
        &[&sized("!var size"), &sized("!file page.txt")],
    );
    add("blueprints/web/page.txt", &["one", "two"]);
    add("shared/note.txt", &["one", "two"]);
    add("shared/more.txt", &["", "one"]);
    let output =
        |path: &str| format!("output \"note\" {{ value = file(\"${{path.module}}/{path}\") }}");
    add(
        "modules/thing/main.tf",
        &[
            &output("../../environments/lab/a/one/note.txt"),
            &output("../../shared/note.txt"),
        ],
    );
    add(
        "legacy/main.tf",
        &[
            &output("../shared/note.txt"),
            &output("../environments/lab/b/one/note.txt"),
        ],
    );
    let reader =
        "dependency \"p\" { config_path = \"../p\" }\ninputs = { a = dependency.p.outputs.id }";
    let ordered = "dependencies { paths = [\"../p\"] }";
    let included = "include { path = \"../../shared/root.hcl\" }";
    add(
        "units/p/terragrunt.hcl",
        &["inputs = {}", "inputs = { a = 1 }", included],
    );
    add("units/q/terragrunt.hcl", &[reader, ordered, "inputs = {}"]);
    add("units/r/terragrunt.hcl", &[included, reader, ""]);
    add("shared/root.hcl", &["inputs = {}", "inputs = { b = 1 }"]);
    add("README.md", &["", "Words."]);
    all
}

fn put(repo: &Sandbox, path: &str, content: &str) {
    let file = repo.root.join(path);
    match content {
        "" => _ = std::fs::remove_file(&file).map(|()| file.parent().map(std::fs::remove_dir)),
        _ => _ = repo.write(path, content),
    }
}

fn compare(repo: &Sandbox) -> Outcome {
    repo.yiac("list --verbose --format json --changed-since HEAD")
}

/// A change to `config.yaml` may concern any stack, so a comment there has everything compared.
fn compare_all(repo: &Sandbox) -> Outcome {
    let config = repo.read("config.yaml");
    let outcome = compare(repo.write("config.yaml", format!("{config}# All.\n")));
    repo.write("config.yaml", config);
    outcome
}

#[test]
fn any_change_affects_the_stacks_that_a_full_comparison_finds() {
    let rounds = std::env::var("YIAC_TEST_ROUNDS").map_or(60, |it| it.parse().unwrap());
    let (rng, repo) = (&mut Rng::with_seed(14), Sandbox::empty());
    let choices = Vec::from_iter(choices());
    repo.write("config.yaml", CONFIG);
    let (mut narrowed, mut answers) = (0, BTreeSet::new());
    for round in 0..rounds {
        if round % 4 == 0 {
            for (path, contents) in &choices {
                // Most files stay plain, so that there are environments to leave out.
                let is_plain = rng.u8(..5) < 3;
                let at = if is_plain {
                    0
                } else {
                    rng.usize(..contents.len())
                };
                put(&repo, path, &contents[at]);
            }
            repo.commit();
        }
        for _ in 0..rng.usize(1..=2) {
            let (path, contents) = &choices[rng.usize(..choices.len())];
            let now = std::fs::read_to_string(repo.root.join(path)).unwrap_or_default();
            let others = Vec::from_iter(contents.iter().filter(|it| **it != now));
            put(&repo, path, others[rng.usize(..others.len())]);
        }
        let expected = compare_all(&repo);
        // A few choices make a cycle, and then there is no answer to compare.
        if !expected.stderr.contains("stacks form a cycle") {
            let (found, expected) = (compare(&repo).exits(0), expected.exits(0).says(WHOLE));
            let change = repo.git("status --short") + "\n" + &repo.git("diff");
            assert_eq!(found.json(), expected.json(), "round {round}:\n{change}");
            narrowed += usize::from(!found.stderr.contains(WHOLE));
            answers.insert(found.stdout);
        }
        repo.git("checkout --quiet .");
        repo.git("clean -fdq");
    }
    assert!(narrowed > rounds / 3, "only {narrowed} were narrowed");
    assert!(answers.len() > 20, "only {} answers", answers.len());
}

fn listed(outcome: &Outcome) -> Vec<String> {
    let stacks = outcome.json()["stacks"].take();
    let ids = stacks.as_array().unwrap().iter();
    ids.map(|it| it["id"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn only_the_environments_that_a_change_can_reach_are_loaded() {
    let repo = Sandbox::local();
    let source = |keys: &str| format!("resource.terraform_data: {{l: {{for_each: {keys}}}}}");
    let reader =
        "resource.terraform_data: {x: {input: !ref 'lab/a/one:resource.terraform_data.l[*].id'}}";
    repo.stack("lab/a/one", &source("[p]"))
        .stack("lab/b/one", reader);
    repo.stack("lab/c/one", &source("[p]"))
        .settings("lab/c", "after: [lab/b]");
    repo.stack("lab/d/one", &source("[p]")).commit();

    // The reader now takes nothing from the loop, and differs for that very reason.
    let outcome = compare(repo.stack("lab/a/one", &source("[]"))).exits(0);
    assert_eq!(listed(&outcome), ["lab/a/one", "lab/b/one"]);

    repo.commit();
    let outcome = compare(repo.stack("lab/c/one", &source("[q]"))).exits(0);
    assert_eq!(listed(&outcome), ["lab/c/one"]);
    outcome
        .says("3 environments are not loaded")
        .says("1 of 4 stacks may differ");

    // A mistake in what is loaded is reported with the whole repository at hand.
    let mistaken = reader.replace("data.l[*]", "data.m");
    compare(repo.stack("lab/c/one", &mistaken))
        .exits(2)
        .says("lab/a/one has no entry");
}

#[test]
fn a_file_that_git_passes_over_is_still_compared() {
    let repo = Sandbox::local();
    let reader = "resource.terraform_data: {x: {input: !file note.txt}}";
    let note = "environments/lab/a/one/note.txt";
    repo.git("init --quiet --object-format=sha256");
    repo.stack("lab/a/one", reader).write(note, "one");
    repo.stack("lab/b/one", "resource.terraform_data: {x: {}}")
        .commit();
    repo.git(&format!("update-index --assume-unchanged {note}"));
    let outcome = compare(repo.write(note, "two")).exits(0).never_says(WHOLE);
    assert_eq!(listed(&outcome), ["lab/a/one"]);
}
