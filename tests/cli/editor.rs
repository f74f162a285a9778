//! Help for editors and shells. Python's `jsonschema` judges the schemas.

use std::path::PathBuf;

use serde_json::Value;
use yiac_test::{Outcome, Sandbox, files, project};

const OWN_MODULE: &str = r#"
variable "size" {
  description = "How many there are."
  type        = number
}
variable "rules" {
  type    = list(object({ port = number, open = optional(bool), pair = optional(tuple([string, number])) }))
  default = []
}
output "sizes" { value = [var.size] }
"#;

const SPELLINGS: &str = r#"
x-shared: &shared {size: "2"}
.more: 1
forget: local_file.gone
aws_vpc:
own:
  - {name: 7, <<: *shared, rules: [{port: 0x50, open: "True", pair: [1.10, 2]}], moved_from: old}
  - {name: b, size: !secret SIZE, rules: !ref own.7.sizes, depends_on: own.7, account: null}
  - {name: c, size: 1, rules: !fn {concat: [[]]}}
local_file:
  a: {content: !json {a: [!ref own.b.sizes]}, filename: !join [a, b], file_permission: 0600, import_id: x}
resource.terraform_data:
  empty:
  many: {for_each: [a], if: true, input: !sub '${each.key}'}
  kept: {input: !yaml [1], lifecycle: {ignore_changes: all, prevent_destroy: true}}
---
"#;

const SHORTHANDS: &str = "
backend: [{type: local, key: lab}]
workflow: [{iac_runner: big}]
providers: [local, {random: {}}]
aws_accounts: [{name: main, id: 012345678901, region: eu-west-1}]
github_orgs: {acme: }
common_tags: {cost_centre: 42, shared: true}
runner:
trivy_enabled: 'false'
waivers: [{policy: a, resource: b, reason: c, owner: d, expires: 2030-01-01}]
";

/// Every error in these files.
fn errors(repo: &Sandbox, paths: impl IntoIterator<Item = PathBuf>) -> Outcome {
    Outcome::of(
        repo.command("python")
            .arg(project().join("tests/cli/editor.py"))
            .args(paths),
    )
    .exits(0)
}

#[test]
fn the_schemas_accept_what_validate_does_and_reject_misspelt_fields() {
    let repo = crate::app(SPELLINGS);
    repo.write("config.yaml", SHORTHANDS)
        .write("modules/own/main.tf", OWN_MODULE)
        .write("modules/odd/notes.txt", "");
    repo.settings("lab/dev", "providers: local\naws_accounts:\n")
        .settings(crate::APP, "id: lab/dev/old");
    let examples = ["aws/blueprints", "azure/blueprints", "azure/modules"];
    let examples = examples.map(|folder| project().join("examples").join(folder));
    for file in examples.iter().flat_map(|folder| files(folder)) {
        let below = file
            .strip_prefix(project().join("examples"))
            .unwrap()
            .iter()
            .skip(1);
        repo.write(
            PathBuf::from_iter(below).to_str().unwrap(),
            repo.read(&file),
        );
    }
    repo.yiac("list").exits(0);
    repo.yiac("schema")
        .exits(0)
        .says("wrote .schemas/resources.json")
        .says("fields of `odd` are not checked");
    for text in [
        "How many there are.",
        "Names an entry of aws_vpc, and fills `vpc_id`.",
    ] {
        assert!(
            repo.read(".schemas/resources.json").contains(text),
            "{text}"
        );
    }
    let config: Value = serde_json::from_str(&repo.read(".schemas/config.json")).unwrap();
    for (key, setting) in config["properties"].as_object().unwrap() {
        assert!(
            setting["description"].is_string(),
            "`{key}` has no doc comment"
        );
    }

    let mut good = [
        project().join("examples"),
        project().join("blueprints"),
        project().join("modules"),
        repo.root.clone(),
    ]
    .map(|it| files(&it))
    .concat();
    good.retain(|path| {
        let is_blueprints = path.iter().nth_back(2).is_some_and(|it| it == "blueprints");
        let is_ours = (is_blueprints || path.iter().any(|part| part == "environments"))
            && path.extension().is_some_and(|it| it == "yaml");
        is_ours || path.ends_with("config.yaml") || path.ends_with("example.yaml")
    });
    assert!(good.len() > 50, "{good:?}");
    let bad = [
        (
            "resources",
            "aws_vpc: {a: {cidr_block: x, cidr_blok: x}}",
            "'cidr_blok' was unexpected",
        ),
        (
            "resources",
            "own: [{name: a, size: 1, rules: [{port: 1, opne: true}]}]",
            "'opne' was unexpected",
        ),
        ("resources", "own: {a: {}}", "'size' is a required"),
        ("resources", "own: [{size: 1}]", "'name' is a required"),
        (
            "resources",
            "aws_subnet: {a: {cidr_block: x}}",
            "is not valid under any",
        ),
        ("resources", "aws_vcp: {}", "'aws_vcp' does not match"),
        (
            "resources",
            "resource.a_b: {a: {lifecycle: {prevent_destory: true}}}",
            "'prevent_destory' was unexpected",
        ),
        (
            "config",
            "aws_accounts: [{name: a, regoin: b}]",
            "'regoin' was unexpected",
        ),
        (
            "config",
            "stacks: [{path: a, environment: b, runner: c, var_file: []}]",
            "('var_file' was unexpected",
        ),
        (
            "common_vars",
            "use: {postgres: {with: {multi_zone: true}}}",
            "'multi_zone' was unexpected",
        ),
        (
            "common_vars",
            "use: {postgres: {blueprint: service, with: {multi_az: true}}}",
            "'multi_az' was unexpected",
        ),
        (
            "common_vars",
            "use: {net: {blueprint: aws_netwrok}}",
            "'aws_netwrok' is not one of",
        ),
        (
            "blueprint",
            "inputs: {a: {typ: string}}",
            "'typ' was unexpected",
        ),
        ("config", "id: a", "'id' was unexpected"),
        (
            "common_vars",
            "approval: reviewer",
            "'reviewer' is not one of",
        ),
        (
            "common_vars",
            "engine: {name: terraform}",
            "'engine' was unexpected",
        ),
        (
            "common_vars",
            "drift: {github_issue: false}",
            "'github_issue' was unexpected",
        ),
    ];
    let paths = bad.iter().enumerate().map(|(at, (kind, yaml, _))| {
        let path = format!("bad/{at}/{kind}.yaml");
        repo.write(&path, yaml);
        path.into()
    });
    let found = errors(&repo, good.into_iter().chain(paths));
    assert_eq!(found.stdout.lines().count(), bad.len(), "{found}");
    found
        .stdout
        .lines()
        .zip(bad)
        .for_each(|(line, (.., wanted))| assert!(line.contains(wanted), "{found}"));
}

#[test]
fn init_wires_the_schemas_up_and_overwrites_nothing() {
    let repo = Sandbox::empty();
    repo.write(".vscode/settings.json", "// mine\n{}")
        .write(".schemas/config.json", "{}");
    repo.yiac("init")
        .exits(0)
        .says("wrote .schemas/resources.json")
        .says("left as it is")
        .says("!join sequence");
    repo.yiac("schema")
        .exits(2)
        .says(".schemas/config.json is not a schema that yiac wrote");
    assert_eq!(
        [".vscode/settings.json", ".schemas/config.json"].map(|it| repo.read(it)),
        ["// mine\n{}", "{}"]
    );

    let repo = Sandbox::empty();
    repo.yiac("init")
        .exits(0)
        .says("wrote .vscode/settings.json")
        .never_says("left as it is");
    let settings: Value = serde_json::from_str(&repo.read(".vscode/settings.json")).unwrap();
    assert_eq!(
        settings["yaml.schemas"]
            .as_object()
            .unwrap()
            .keys()
            .filter(|path| repo.exists(path))
            .count(),
        4
    );
}

#[test]
fn bash_completes_a_command() {
    let repo = Sandbox::empty();
    repo.write("yiac.bash", repo.yiac("completions bash").exits(0).stdout);
    let script = ". ./yiac.bash; COMP_WORDS=(yiac gra) COMP_CWORD=1; _yiac yiac gra yiac; echo \"${COMPREPLY[@]}\"";
    assert_eq!(
        Outcome::of(repo.command("bash").args(["-c", script]))
            .exits(0)
            .stdout,
        "graph\n"
    );
}
