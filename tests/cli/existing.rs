//! Stacks that keep their own code: plain roots, a root for several environments, and Terragrunt units.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value;
use yiac_test::{Outcome, Sandbox, Service, files};

use crate::app;

const ALL: &str = "infra/dev infra/qa lab/dev/notes live/dev/app live/dev/cluster terraform/names";

fn example(aws: &Service) -> Sandbox {
    let mut repo = Sandbox::example("existing");
    repo.reach(aws);
    repo.write(
        ".env",
        "AWS_ACCESS_KEY_ID=local\nAWS_SECRET_ACCESS_KEY=local\n",
    );
    repo
}

fn contents(repo: &Sandbox) -> BTreeMap<PathBuf, String> {
    let own = files(&repo.root)
        .into_iter()
        .filter(|path| !path.starts_with(repo.root.join(".yiac")));
    own.map(|path| (path.clone(), repo.read(path))).collect()
}

fn statuses(outcome: &Outcome) -> String {
    let stacks = outcome.json()["stacks"].take();
    stacks
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["status"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn each_kind_applies_in_order_with_no_mock_and_its_files_stay_as_they_are() {
    let aws = Service::aws();
    let repo = example(&aws);
    let before = contents(&repo);
    let plan = repo.yiac("plan --format json").exits(0).never_says("mock");
    assert_eq!(
        statuses(&plan),
        "changes changes waiting waiting changes changes"
    );
    let change = plan.stack("terraform/names")["changes"][0].take();
    assert_eq!(
        (&change["label"], &change["place"]["line"]),
        (&"module.site.random_pet.this".into(), &11.into())
    );

    repo.yiac("apply --yes")
        .exits(0)
        .says("prefix = \"dev-")
        .says(" runs on dev-")
        .never_says("mock");
    assert!(
        aws.get("/acme-state/infra/qa.tfstate")
            .replace(' ', "")
            .contains("\"value\":2")
    );
    assert_eq!(contents(&repo), before);

    // The reader's real value is about to change.
    repo.edit("live/dev/env.hcl", "dev", "next");
    assert_eq!(
        statuses(&repo.yiac("plan live lab --format json").exits(0)),
        "waiting waiting changes"
    );
    repo.edit("infra/main.tf", "var.replicas", "var.replica")
        .yiac("-C infra plan")
        .exits(1)
        .says("--> infra/main.tf:16");
}

#[test]
fn change_detection_follows_modules_files_variables_and_includes() {
    let repo = Sandbox::example("existing");
    let reads = "locals {\n  dir = \"../shared\"\n  a = templatefile(\"${local.dir}/a.tpl\", {})\n  b = fileset(\"../shared\", \"set/*.json\")\n}\n";
    repo.write("infra/reads.tf", reads)
        .write("shared/a.tpl", "")
        .write("shared/set/x.json", "")
        .write("shared/other.txt", "");
    repo.write(
        "modules/label/inner.tf",
        "module \"inner\" {\n  source = \"../deep\"\n}\n",
    )
    .write("modules/deep/main.tf", "")
    .commit();
    let users = "lab/dev/notes live/dev/app live/dev/cluster terraform/names";
    let affected = || {
        let stacks = repo
            .yiac("list --changed-since HEAD --format json")
            .exits(0)
            .json()["stacks"]
            .take();
        stacks
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["id"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    for (path, expected) in [
        ("shared/other.txt", ""),
        ("README.md", ""),
        ("infra/qa.tfvars", "infra/qa"),
        ("infra/more.auto.tfvars", "infra/dev infra/qa"),
        ("shared/a.tpl", "infra/dev infra/qa"),
        ("shared/set/new.json", "infra/dev infra/qa"),
        ("modules/deep/main.tf", users),
        ("modules/label/separator.txt", users),
        (
            "live/dev/env.hcl",
            "lab/dev/notes live/dev/app live/dev/cluster",
        ),
        (
            "live/root.hcl",
            "lab/dev/notes live/dev/app live/dev/cluster",
        ),
        ("live/dev/app/terragrunt.hcl", "live/dev/app"),
    ] {
        repo.write(
            path,
            std::fs::read_to_string(repo.root.join(path)).unwrap_or_default() + "\n# more\n",
        );
        assert_eq!(affected(), expected, "{path}");
        repo.commit();
    }
    assert_eq!(
        repo.yiac("list").exits(0).stdout.trim().replace('\n', " "),
        ALL
    );

    repo.edit("config.yaml", "  - {path: infra, id: infra/qa", "# - {");
    assert_eq!(
        affected(),
        "",
        "a stack that only leaves `stacks` is not destroyed"
    );
    repo.write("infra/reads.tf", "locals {\n  a = file(var.anywhere)\n}\n")
        .commit();
    repo.yiac("list --changed-since HEAD")
        .exits(0)
        .says("infra/reads.tf:2 reads a path that cannot be worked out");
}

#[test]
fn each_kind_of_mistake_is_named() {
    for (path, old, new, message) in [
        (
            "config.yaml",
            "terraform/*",
            "terrafrom/*",
            "matches no folder",
        ),
        (
            "config.yaml",
            "qa.tfvars",
            "uat.tfvars",
            "there is no uat.tfvars",
        ),
        (
            "config.yaml",
            "infra/qa.tfstate",
            "infra/dev.tfstate",
            "would share the state",
        ),
        (
            "config.yaml",
            "id: infra/qa",
            "id: infra/dev",
            "two stacks are called",
        ),
        (
            "config.yaml",
            "environment: qa",
            "environment: qa, gate: {}",
            "did you mean `gates`?",
        ),
        (
            "config.yaml",
            "environment: qa",
            "environment: prod, approval: none",
            "refused in production",
        ),
        (
            "environments/lab/dev/notes/resources.yaml",
            "output.site",
            "output.sight",
            "has no output `sight`",
        ),
        (
            "live/dev/app/terragrunt.hcl",
            "\"../cluster\"",
            "get_env(\"X\")",
            "cannot work out this path",
        ),
        (
            "live/dev/app/terragrunt.hcl",
            "../cluster",
            "../elsewhere",
            "whether its outputs are mocks",
        ),
        (
            "live/dev/app/terragrunt.hcl",
            "inputs =",
            "exclude { if = timestamp() == \"\" }\ninputs =",
            "whether Terragrunt excludes this unit",
        ),
        (
            "infra/main.tf",
            "backend \"s3\"",
            "cloud",
            "plans on another service",
        ),
    ] {
        Sandbox::example("existing")
            .edit(path, old, new)
            .yiac("validate")
            .exits(2)
            .says(message);
    }
}

#[test]
fn a_lock_file_is_obeyed_and_a_secret_stays_hidden_in_its_readers() {
    let mut repo = app("resource.terraform_data: {a: {input: !ref 'old:output.value.inner'}}");
    let code = "variable \"given\" { type = string }\nresource \"random_id\" \"a\" { byte_length = 1 }\noutput \"value\" {\n value = { inner = \"c0rrect-${random_id.a.hex}\", given = var.given }\n sensitive = true\n}\n";
    repo.write("old/main.tf", code).write(
        "config.yaml",
        "backend: {type: local, key: a}\nstacks: [{path: old, environment: dev, secrets: [TF_VAR_given]}]",
    );
    repo.yiac("plan").exits(2).says("`TF_VAR_given` is unset");
    repo.set("TF_VAR_given", "another-secret");
    repo.yiac("apply --yes")
        .exits(0)
        .says("input = (sensitive)")
        .never_says("c0rrect")
        .never_says("another-secret");
    let lock = format!(
        "provider \"registry.opentofu.org/hashicorp/random\" {{\n  version = \"3.9.0\"\n  hashes = [\"h1:{}=\"]\n}}\n",
        "A".repeat(43)
    );
    repo.write("old/.terraform.lock.hcl", &lock)
        .yiac("plan old")
        .exits(1)
        .says("checksums");
    assert_eq!(repo.read("old/.terraform.lock.hcl"), lock);
}

#[test]
fn a_unit_whose_state_would_be_lost_or_a_backend_that_moved_is_refused() {
    let repo = Sandbox::empty();
    let code = |path: &str| {
        format!(
            "terraform {{\n backend \"local\" {{ path = \"{path}\" }}\n}}\nresource \"terraform_data\" \"a\" {{}}\n"
        )
    };
    repo.write("unit/terragrunt.hcl", "")
        .write("unit/main.tf", "resource \"terraform_data\" \"a\" {}")
        .write("root/main.tf", code("one.tfstate"));
    repo.write(
        "config.yaml",
        "stacks: [{path: unit, environment: dev, kind: terragrunt}, {path: root, environment: dev}]",
    );
    repo.yiac("apply --yes")
        .exits(1)
        .says("Give it a `remote_state`")
        .says("root: 1 created");
    repo.write("root/main.tf", code("two.tfstate"))
        .yiac("plan root")
        .exits(3)
        .says("seems to have been at local:./root/one.tfstate");
}

#[test]
fn init_finds_the_stacks() {
    let repo = Sandbox::example("existing");
    ["environments", ".github"]
        .iter()
        .for_each(|dir| std::fs::remove_dir_all(repo.root.join(dir)).unwrap());
    std::fs::remove_file(repo.root.join("config.yaml")).unwrap();
    repo.yiac("init").exits(0).says("<state-key>");
    insta::assert_snapshot!(
        repo.read("config.yaml")
            .replace(env!("CARGO_PKG_VERSION"), "VERSION")
    );
    repo.yiac("validate")
        .exits(2)
        .says("still has a placeholder");
    repo.write(
        "config.yaml",
        repo.read("config.yaml")
            .replacen("<state-key>", "a", 1)
            .replace("<state-key>", "b"),
    );
    repo.yiac("validate").exits(0).says("5 stacks");
}

#[test]
fn init_sees_every_form_of_backend_and_gives_no_environment_anothers_values() {
    let repo = Sandbox::empty();
    repo.write(
        "json/main.tf.json",
        r#"{"terraform": [{"backend": {"s3": {"bucket": "b", "key": "json"}}}]}"#,
    );
    for (root, var_files) in [
        ("two", "dev live"),
        ("one", "qa"),
        ("deep", "envs/dev/terraform envs/prod/terraform"),
    ] {
        repo.write(
            &format!("{root}/main.tf"),
            format!("terraform {{\n backend s3 {{ key = \"{root}\" }}\n}}\n"),
        );
        var_files
            .split(' ')
            .for_each(|name| _ = repo.write(&format!("{root}/{name}.tfvars"), ""));
    }
    repo.yiac("init").exits(0);
    insta::assert_snapshot!(
        repo.read("config.yaml")
            .split_once("stacks:")
            .unwrap()
            .1
            .split("\n\n")
            .next()
            .unwrap()
    );
    repo.write("config.yaml", "stacks: [{path: json, environment: prod}]");
    repo.yiac("validate").never_says("local state");
}

/// The YAML blocks of the guide, each of which starts with its file's path.
fn follow_guide(repo: &Sandbox, section: &str, fill: &dyn Fn(&str) -> String) {
    let guide = repo.read(yiac_test::project().join("docs/existing.md"));
    let section = guide
        .split_once(&format!("\n## {section}\n"))
        .unwrap()
        .1
        .split("\n## ")
        .next()
        .unwrap();
    for block in section.split("```yaml\n# ").skip(1) {
        let (path, text) = block.split("```").next().unwrap().split_once('\n').unwrap();
        repo.write(path, fill(text));
    }
}

#[test]
fn the_guide_moves_a_root_and_units_to_yaml_with_no_change_to_the_cloud() {
    let aws = Service::aws();
    let repo = example(&aws);
    std::fs::remove_dir_all(repo.root.join("environments")).unwrap();
    repo.yiac("apply --yes terraform").exits(0);
    repo.commit();
    follow_guide(&repo, "Moving a root module to YAML", &str::to_owned);
    std::fs::remove_dir_all(repo.root.join("terraform")).unwrap();
    repo.edit(
        "config.yaml",
        "  - {path: terraform/*, environment: dev}\n",
        "",
    );
    repo.yiac("list --changed-since HEAD")
        .exits(0)
        .never_says("deleted");
    repo.yiac("apply --yes lab/dev/names")
        .exits(0)
        .says("Apply: 1 moved");

    for (unit, code) in [
        ("ids", "random_id\" \"site\" { byte_length = 4 }"),
        (
            "numbers",
            "random_integer\" \"port\" {\n min = 1024\n max = 2048\n}",
        ),
    ] {
        repo.write(
            &format!("live/dev/{unit}/terragrunt.hcl"),
            "include { path = find_in_parent_folders(\"root.hcl\") }",
        );
        repo.write(
            &format!("live/dev/{unit}/main.tf"),
            format!("resource \"{code}"),
        );
    }
    repo.yiac("apply --yes live/dev/ids live/dev/numbers")
        .exits(0);
    repo.commit();
    let state = |unit: &str| aws.get(&format!("/acme-state/live/dev/{unit}/terraform.tfstate"));
    let id = |unit: &str| {
        state(unit).parse::<Value>().unwrap()["resources"][0]["instances"][0]["attributes"]["id"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let (ids, before) = ([id("ids"), id("numbers")], state("ids"));
    follow_guide(&repo, "Bringing Terragrunt units together", &|text| {
        text.replace("p-9hUg", &format!("'{}'", ids[0]))
            .replace("1500", &ids[1])
    });
    repo.edit("config.yaml", "live/dev/**", "'live/dev/{app,cluster}'");
    repo.yiac("list --changed-since HEAD")
        .exits(0)
        .never_says("deleted");
    repo.yiac("apply --yes lab/dev/site")
        .exits(0)
        .says("Apply: 2 imported");
    assert_eq!(state("ids"), before);
}

#[test]
fn the_parts_of_a_secret_map_are_hidden_though_its_variable_is_not_sensitive() {
    let mut repo = Sandbox::local();
    let code = "terraform {\n backend \"local\" {}\n}\nvariable \"db\" { type = map(string) }\n";
    repo.write(
        "root/main.tf",
        format!("{code}resource \"terraform_data\" \"a\" {{ input = var.db }}"),
    );
    repo.edit(
        "config.yaml",
        "\n",
        "\nstacks: [{path: root, environment: dev, secrets: [TF_VAR_db]}]",
    );
    for value in [r#"{"orders":"Zq81kfPP"}"#, r#"{orders = "Zq81kfPP"}"#] {
        repo.set("TF_VAR_db", value);
        repo.yiac("plan --format json")
            .exits(0)
            .says("orders")
            .never_says("Zq81");
    }
}
