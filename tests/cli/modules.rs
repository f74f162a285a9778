//! Browsing and checking modules, and using ones from a registry or from git.

use serde_json::json;
use yiac_test::{Sandbox, Service, tools};

use crate::{APP, app};

const NOTE: &str = r#"terraform {
  required_version = ">= 1.9"
}

variable "text" {
  description = "What it holds."
  type        = string
}

resource "terraform_data" "this" {
  input = var.text
}
"#;

#[test]
fn a_misspelt_module_gets_a_suggestion() {
    let repo = Sandbox::empty();
    repo.yiac("modules show aws_vcp")
        .exits(2)
        .says("did you mean `aws_vpc`?");
}

#[test]
fn a_consumers_module_is_listed_and_checked() {
    let repo = Sandbox::local();
    repo.write("modules/note/main.tf", NOTE)
        .write("modules/note/module.yaml", "description: A note.");
    let listed = repo.yiac("modules --format json").exits(0).json();
    assert!(
        listed["modules"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["name"] == "note" && it["origin"] == "consumer")
    );
    repo.yiac("modules check")
        .exits(0)
        .says("note: passed rules, format, lint, validate")
        .says("1 module checked");

    let test = "run \"a\" {\n  variables {\n    text = \"a\"\n  }\n  assert {\n    condition     = terraform_data.this.input == \"b\"\n    error_message = \"It is not b.\"\n  }\n}\n";
    let bad = "variable \"loose\" {\ntype = list(any)\n}\nresource \"terraform_data\" \"many\" {\ncount = length([1])\ninput = timestamp()\n}\n";
    let outcome = repo
        .write("modules/note/tests/note.tftest.hcl", test)
        .yiac("modules check note")
        .exits(2);
    outcome.says("It is not b.");
    let outcome = repo
        .write("modules/note/more.tf", bad)
        .yiac("modules check")
        .exits(2)
        .says("modules/note/more.tf:4");
    outcome
        .says("not fully typed")
        .says("use `for_each`")
        .says("who plans, or when")
        .says("the format step")
        .says("terraform_unused_declarations");
}

#[test]
fn a_deprecated_input_still_works_and_its_replacement_is_named() {
    let repo = app("note:\n  old: {text: a}\n  new: {words: b}");
    let inputs = "variable \"text\" {\n  type = string\n  default = null\n}\nvariable \"words\" {\n  type = string\n  default = null\n}\n";
    let manifest = "modules/note/module.yaml";
    repo.write("modules/note/main.tf", inputs).write(
        manifest,
        "deprecated: {text: {use: words, note: it holds the same}}",
    );
    repo.yiac("validate")
        .exits(0)
        .says(":2: `text` of `note` is deprecated")
        .says("use `words`: it holds the same")
        .never_says("`words` of");
    repo.yiac("modules show note")
        .exits(0)
        .says("**deprecated**; use `words`");
    let inspected = repo.yiac("inspect --format json").exits(0);
    inspected.says("`text` of `note` is deprecated");
    repo.write(manifest, "deprecated: {text: {use: wrds}}")
        .yiac("validate")
        .exits(2)
        .says("did you mean `words`?");
}

#[test]
fn a_default_provider_needs_no_setting_and_gives_way_to_a_consumers_own_pin() {
    let repo = app("resource.null_resource: {a: {}}\nresource.time_static: {b: {}}");
    repo.yiac("plan").exits(0).says("null_resource.a");
    repo.settings(
        APP,
        "providers: {time: {source: hashicorp/time, version: 0.9.1}}",
    );
    let root = repo.yiac(&format!("render {APP}")).exits(0);
    root.says("0.9.1").never_says("0.14.0");
}

#[test]
fn a_git_or_registry_module_is_pinned_checked_and_applied() {
    let (upstream, server) = (Sandbox::empty(), Service::github());
    upstream.write("note/main.tf", NOTE).commit();
    upstream.git("tag v1.0.0");
    upstream
        .edit("note/main.tf", "= var.text", "= upper(var.text)")
        .commit();
    upstream.git("tag v1.1.0");
    let source = format!("git::file://{}//note", upstream.root.display());
    upstream.write(
        "../registry/acme/note/any/versions",
        json!({"modules": [{"versions": [{"version": "1.1.0"}]}]}).to_string(),
    );
    upstream.write(
        "../registry/acme/note/any/1.1.0/download",
        json!({"location": format!("{source}?ref=v1.1.0")}).to_string(),
    );
    server.seed(json!({"static": upstream.beside("registry")}));

    let mut repo = app("note: {a: {txet: hello}}");
    let host = format!(
        "host \"registry.test\" {{\n services = {{\"modules.v1\" = \"{}/_static/\"}}\n}}\n",
        server.url
    );
    repo.write(
        "../cli.tfrc",
        repo.read(tools().join("mirror.tfrc")) + &host,
    );
    repo.set("TF_CLI_CONFIG_FILE", repo.beside("cli.tfrc"));
    repo.set("YIAC_CACHE_DIR", repo.beside("store"));
    let pin = |source: &str, version: &str| {
        repo.write(
            "config.yaml",
            format!("backend: {{type: local, key: a}}\nmodules: {{note: {{source: '{source}', version: {version}}}}}"),
        )
    };
    pin(&source, "main")
        .yiac("validate")
        .exits(2)
        .says("does not pin the module");
    pin(&source, "v9.0.0")
        .yiac("validate")
        .exits(2)
        .says("cannot fetch `note`")
        .says("config.yaml:2");
    pin(&source, "v1.0.0")
        .yiac("validate")
        .exits(2)
        .says("did you mean `text`?");
    repo.stack(APP, "note: {a: {text: hello}}")
        .yiac("apply --yes")
        .exits(0)
        .says("create note.a");
    repo.commit();
    pin("registry.test/acme/note/any", "1.1.0")
        .yiac("list --changed-since HEAD")
        .exits(0)
        .says(APP);
    drop((server, upstream));
    repo.yiac("plan").exits(0).says("+ input = \"HELLO\"");
    repo.yiac("schema").exits(0).never_says("not checked");
    assert!(
        repo.read(".schemas/resources.json")
            .contains("\"title\": \"note\"")
    );
}
