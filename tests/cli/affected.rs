//! `list --changed-since`.

mod narrowed;

use std::collections::BTreeMap;

use yiac_test::Sandbox;

fn estate() -> Sandbox {
    let repo = Sandbox::local();
    repo.stack(
        "lab/dev/net",
        "aws_vpc:\n  main: {cidr_block: 10.0.0.0/16}\n  other: {cidr_block: 10.1.0.0/16}\n",
    );
    repo.stack(
        "lab/dev/app",
        "aws_subnet: {a: {vpc_name: main, cidr_block: 10.0.1.0/24}}",
    );
    repo.stack("lab/qa/own", "outer: {a: {}}")
        .stack("lab/qa/file", "local_file: {a: {content: !file link.txt}}");
    repo.write(
        "modules/outer/main.tf",
        "module \"inner\" { source = \"../../shared/inner\" }",
    );
    repo.write(
        "shared/inner/main.tf",
        "output \"a\" { value = file(\"${path.module}/../words.txt\") }",
    );
    repo.write("shared/words.txt", "one")
        .write("shared/linked.txt", "one");
    std::os::unix::fs::symlink(
        "../../../../shared/linked.txt",
        repo.root.join("environments/lab/qa/file/link.txt"),
    )
    .unwrap();
    repo.commit();
    repo
}

fn affected(repo: &Sandbox, args: &str) -> BTreeMap<String, String> {
    let listed = repo
        .yiac(&format!("list --format json --changed-since {args}"))
        .exits(0)
        .json();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    listed["stacks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (text(&it["id"]), text(&it["reason"])))
        .collect()
}

#[test]
fn a_stack_is_affected_when_its_fingerprint_differs() {
    let repo = estate();
    let net = "environments/lab/dev/net/resources.yaml";
    let reordered = "# a comment\naws_vpc:\n  - {name: other, cidr_block: '10.1.0.0/16'}\n  - {cidr_block: 10.0.0.0/16, name: main}\n";
    for (path, text, expected) in [
        (net, reordered, ""),
        ("README.md", "words", ""),
        ("modules/outer/README.md", "words", ""),
        (
            net,
            "aws_vpc: {main: {cidr_block: 10.9.0.0/16}}",
            "lab/dev/app lab/dev/net",
        ),
        ("shared/words.txt", "two", "lab/qa/own"),
        ("modules/outer/module.yaml", "description: words", ""),
        ("modules/outer/module.yaml", "stateful: true", "lab/qa/own"),
        ("shared/inner/more.tf", "", "lab/qa/own"),
        ("shared/linked.txt", "two", "lab/qa/file"),
        (
            "environments/lab/qa/common_vars.yaml",
            "gates: {opa: advisory}",
            "lab/qa/file lab/qa/own",
        ),
        (
            "policies/new.rego",
            "package main",
            "lab/dev/app lab/dev/net lab/qa/file lab/qa/own",
        ),
    ] {
        repo.write(path, text);
        assert_eq!(
            affected(&repo, "HEAD")
                .into_keys()
                .collect::<Vec<_>>()
                .join(" "),
            expected,
            "{path}"
        );
        repo.git("checkout --quiet .");
        repo.git("clean -fdq");
    }
    repo.git("rm -rq shared/words.txt environments/lab/qa/file");
    repo.edit(net, "10.1.", "10.2.");
    let reasons = affected(&repo, "HEAD");
    assert_eq!(
        (&*reasons["lab/qa/file"], &*reasons["lab/dev/app"]),
        ("deleted", "it reads from lab/dev/net")
    );
    assert!(reasons.contains_key("lab/qa/own"));
    assert_eq!(affected(&repo, "HEAD lab/qa").len(), 2);
}

#[test]
fn a_shallow_clone_is_deepened_to_the_merge_base() {
    let repo = estate();
    repo.git("checkout --quiet -b topic");
    repo.write("shared/words.txt", "two").commit();
    repo.git("checkout --quiet main");
    repo.write("shared/linked.txt", "ahead").commit();
    repo.git(&format!(
        "clone --quiet --depth 1 --no-single-branch --branch topic file://{} ../clone",
        repo.root.display()
    ));
    assert_eq!(
        affected(&repo, "origin/main -C ../clone")
            .into_keys()
            .collect::<Vec<_>>(),
        ["lab/qa/own"]
    );
}

#[test]
fn a_base_that_cannot_be_found_affects_every_stack() {
    let repo = estate();
    for base in ["0".repeat(40), "abcd".repeat(10)] {
        let reasons = affected(&repo, &base);
        assert_eq!(
            reasons
                .values()
                .filter(|reason| reason.contains("no common commit"))
                .count(),
            4
        );
    }
    repo.yiac("list --changed-since mian")
        .exits(2)
        .says("git does not know `mian`");
}

#[test]
fn a_module_cannot_read_a_file_behind_the_fingerprints_back() {
    let repo = estate();
    repo.edit(
        "shared/inner/main.tf",
        "path.module}/..",
        "path.cwd}/shared",
    );
    repo.yiac("validate")
        .exits(2)
        .says("read through `path.cwd`")
        .says("shared/inner/main.tf:1");
}

#[test]
fn a_file_counts_however_a_module_joins_its_path() {
    let repo = crate::app("reader: {a: {}}");
    repo.write("modules/reader/paths.tf", "locals { here = path.module }")
        .write("shared/word.txt", "one");
    let reading = |path: &str| format!("output \"word\" {{ value = file({path}) }}");
    for path in [
        r#"format("%s/../../shared/word.txt", path.module)"#,
        r#"format("%s/../../shared/%s.txt", path.module, "word")"#,
        r#""${local.here}/../../shared/word.txt""#,
    ] {
        repo.write("modules/reader/main.tf", reading(path))
            .write("shared/word.txt", "one")
            .commit();
        repo.write("shared/word.txt", "two")
            .yiac("list --changed-since HEAD")
            .exits(0)
            .says(crate::APP);
    }
    repo.yiac("plan").exits(0).says("\"two\"");
    repo.write(
        "modules/reader/main.tf",
        reading(r#""${dirname(path.module)}/word.txt""#),
    );
    repo.yiac("validate")
        .exits(2)
        .says("would affect no stack")
        .says("modules/reader/main.tf:1");
}
