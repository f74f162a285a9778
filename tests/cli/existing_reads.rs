//! What `yiac` makes of existing code that it can follow only in part, or not at all.

use yiac_test::Sandbox;

const BACKEND: &str = "terraform {\n  backend \"local\" {}\n}\n";
const STATE: &str = r#"remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_repo_root()}/../state/${path_relative_to_include()}.tfstate" }
}"#;
const INCLUDE: &str = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n";
const ECHO: &str = "variable \"x\" {}\nresource \"terraform_data\" \"a\" { input = var.x }\noutput \"x\" { value = var.x }\n";

/// Roots under `roots/` and units under `units/`, each with its code.
fn repository(roots: &[(&str, &str)], units: &[(&str, &str)]) -> Sandbox {
    let repo = Sandbox::empty();
    let mut config = "stacks:\n".to_owned();
    for (name, code) in roots {
        repo.write(
            &format!("roots/{name}/main.tf"),
            format!("{BACKEND}{code}\n"),
        );
    }
    for (name, code) in units {
        repo.write(
            &format!("units/{name}/terragrunt.hcl"),
            format!("{INCLUDE}{code}\n"),
        );
    }
    config.extend(
        roots
            .first()
            .map(|_| "  - {path: roots/*, environment: dev}\n"),
    );
    config.extend(
        units
            .first()
            .map(|_| "  - {path: units/*, environment: dev, kind: terragrunt}\n"),
    );
    repo.write("root.hcl", STATE).write("config.yaml", config);
    repo
}

fn affected(repo: &Sandbox) -> String {
    let listed = repo
        .yiac("list --changed-since HEAD --format json")
        .exits(0)
        .json();
    let stacks = listed["stacks"].as_array().unwrap().iter();
    Vec::from_iter(stacks.map(|it| it["id"].as_str().unwrap())).join(" ")
}

/// Changes each file in turn, which must affect its stack alone.
fn assert_affects(repo: &Sandbox, cases: &[(&str, &str)]) {
    for (_, path) in cases.iter().filter(|(_, path)| !repo.exists(path)) {
        repo.write(path, "# one\n");
    }
    repo.commit();
    for (stack, path) in cases {
        let before = repo.read(path);
        repo.write(path, format!("{before}\n"));
        assert_eq!(affected(repo), *stack, "{path}");
        repo.write(path, before);
    }
}

#[test]
fn a_path_is_followed_through_loops_blocks_modules_and_scripts() {
    let repo = repository(
        &[
            ("start", r#"locals { a = file("policy-${var.kind}.json") }"#),
            (
                "data",
                "data \"local_file\" \"a\" { filename = \"../../data/a\" }\nlocals { b = filemd5(\"${data.local_file.a.filename}.sig\") }",
            ),
            (
                "each",
                "resource \"a_b\" \"c\" {\n for_each = { a = { key = \"../../data/key\" } }\n text = file(each.value.key)\n}",
            ),
            (
                "loop",
                r#"locals { a = [for name in fileset(path.module, "*.sql") : file(name)] }"#,
            ),
            (
                "call",
                "module \"a\" {\n source = \"../../module\"\n text = \"${path.module}/../../data/given\"\n}",
            ),
            (
                "either",
                r#"locals { a = file(var.big ? "../../data/big" : "../../data/small") }"#,
            ),
            (
                "program",
                r#"data "external" "a" { program = ["sh", "bin/id.sh"] }"#,
            ),
            (
                "shell",
                "resource \"a_b\" \"c\" {\n provisioner \"local-exec\" {\n working_dir = \"../../tools\"\n command = <<E\nset -e; python3 load.py --fast\nE\n}\n}",
            ),
            ("json", ""),
            ("machine", r#"locals { a = file("~/.ssh/id.pub") }"#),
        ],
        &[
            ("hidden", r#"terraform { include_in_copy = [".runtime"] }"#),
            (
                "command",
                r#"locals { a = run_cmd("--terragrunt-quiet", "${get_repo_root()}/bin/account.py", get_terragrunt_dir()) }"#,
            ),
            (
                "variable",
                r#"inputs = yamldecode(file("../../data/${get_env("SIZE", "tiny")}.yaml"))"#,
            ),
        ],
    );
    repo.write(
        "module/main.tf",
        "variable \"text\" {}\nlocals { a = file(var.text) }",
    )
    .write(
        "roots/json/more.tf.json",
        r#"{"locals": {"a": "${file(\"../../data/json\")}"}}"#,
    )
    .write("bin/account.py", "open(find_upwards('account.json'))");
    assert_affects(
        &repo,
        &[
            ("", "README.md"),
            ("", "data/unread"),
            ("", "roots/start/README.md"),
            ("", "units/hidden/.other"),
            ("roots/start", "roots/start/policy-read.json"),
            ("roots/data", "data/a.sig"),
            ("roots/each", "data/key"),
            ("roots/loop", "roots/loop/one.sql"),
            ("roots/call", "data/given"),
            ("roots/either", "data/small"),
            ("roots/program", "roots/program/bin/id.sh"),
            ("roots/shell", "tools/load.py"),
            ("roots/json", "data/json"),
            ("units/hidden", "units/hidden/.runtime"),
            ("units/command", "bin/account.py"),
            ("units/command", "units/account.json"),
            ("units/variable", "data/tiny.yaml"),
        ],
    );
}

#[test]
fn what_cannot_be_followed_is_always_affected_until_reads_says_what_it_needs() {
    let twice = "locals {\n  tags = {\n    a = 1\n    a = 2\n    a = 3\n  }\n  b = file(\"../../data/b\")\n}";
    let repo = repository(
        &[
            ("twice", twice),
            ("any", "locals { a = file(var.path) }"),
            ("plain", ""),
        ],
        &[("git", r#"locals { a = run_cmd("git", "describe") }"#)],
    );
    repo.commit();
    assert_eq!(affected(&repo), "roots/any roots/twice units/git");
    repo.yiac("validate")
        .exits(0)
        .says("roots/twice/main.tf:8: this has HCL that yiac cannot parse")
        .says("this runs a command")
        .says("under `reads`");
    repo.yiac("plan roots/twice").exits(1).says("data/b");
    repo.write("data/b", "").yiac("plan roots/twice").exits(0);

    repo.edit(
        "config.yaml",
        "dev}",
        "dev, reads: ['data/${name}/*.json']}",
    )
    .edit("config.yaml", "terragrunt}", "terragrunt, reads: []}");
    repo.yiac("validate").exits(0).never_says("warning");
    let cases = [
        ("", "data/any/a.txt"),
        ("roots/any", "data/any/a.json"),
        ("roots/twice", "data/b"),
    ];
    assert_affects(&repo, &cases);
}

#[test]
fn a_stack_that_does_not_load_fails_with_its_readers_and_the_rest_go_on() {
    let reader =
        "dependency \"a\" { config_path = \"../broken\" }\ninputs = { x = dependency.a.outputs.x }";
    let on = |other: &str| format!("dependencies {{ paths = [\"../{other}\"] }}");
    let repo = repository(
        &[("fine", "resource \"terraform_data\" \"a\" {}")],
        &[
            ("broken", ""),
            ("reader", reader),
            ("hen", &on("egg")),
            ("egg", ""),
        ],
    );
    repo.commit();
    repo.write("units/broken/terragrunt.hcl", "dependency \"a\" {\n")
        .write("units/egg/terragrunt.hcl", on("hen"));
    assert_eq!(
        affected(&repo),
        "units/broken units/egg units/hen units/reader"
    );
    repo.yiac("list --changed-since HEAD")
        .exits(0)
        .says("cannot parse this file")
        .never_says("deleted");
    let applied = repo.yiac("apply --yes --format json").exits(1);
    let status = |id| applied.stack(id)["status"].take();
    assert_eq!(
        ["roots/fine", "units/broken", "units/hen"].map(status),
        ["applied", "failed", "failed"]
    );
    assert_eq!(status("units/reader"), "waiting");
    for command in ["validate", "plan units/reader", "destroy --yes"] {
        repo.yiac(command)
            .exits(2)
            .says("units/broken/terragrunt.hcl");
    }
}

#[test]
fn a_variable_that_decides_the_state_must_be_named_and_any_other_should_be() {
    let through_locals = r#"locals { all = read_terragrunt_config("../../stage.hcl") }
remote_state {
  backend = "s3"
  config  = merge({ region = get_env("REGION", "x") }, { key = md5(local.all.locals.stage) })
}"#;
    let generated = "generate \"a\" {\n contents = <<E\nterraform {\n backend \"s3\" {\n region = \"${get_env(\"ZONE\")}\"\n bucket = \"${get_env(\"BUCKET\")}\"\n }\n}\nE\n}";
    let repo = repository(
        &[("space", "locals { a = terraform.workspace }")],
        &[("a", through_locals), ("b", generated)],
    );
    repo.write(
        "stage.hcl",
        "locals { stage = get_env(\"STAGE\", \"dev\") }",
    );
    repo.yiac("validate")
        .exits(2)
        .says("`STAGE` decides where the state is")
        .says("--> stage.hcl:1")
        .says("`BUCKET` decides")
        .never_says("`REGION` decides")
        .never_says("`ZONE` decides");
    repo.edit(
        "config.yaml",
        "terragrunt}",
        "terragrunt, env: {STAGE: qa}, secrets: [BUCKET]}",
    );
    repo.yiac("validate")
        .exits(0)
        .says("this reads `REGION`")
        .says("names no workspace")
        .never_says("STAGE");
}

#[test]
fn an_excluded_unit_is_no_stack_and_is_never_destroyed() {
    let exclude = |actions: &str| {
        format!(
            "feature \"on\" {{ default = false }}\nexclude {{\n if = !feature.on.value && basename(get_terragrunt_dir()) != \"kept\"\n actions = [\"{actions}\"]\n}}"
        )
    };
    let repo = repository(
        &[],
        &[
            ("off", ""),
            ("kept", &exclude("all")),
            ("spared", &exclude("destroy")),
        ],
    );
    repo.commit();
    repo.write("units/off/terragrunt.hcl", exclude("all"));
    assert_eq!(affected(&repo), "");
    assert_eq!(
        repo.yiac("list").exits(0).stdout,
        "units/kept\nunits/spared\n"
    );
    repo.yiac("validate").exits(0).says("excludes `units/off`");
    repo.yiac("destroy --yes units/spared")
        .exits(1)
        .says("excludes this unit from a destroy");
}

#[test]
fn a_unit_in_json_is_ordered_and_applied() {
    let repo = repository(&[], &[("z", "inputs = { x = \"real\" }")]);
    let unit = r#"{
  "include": {"root": {"path": "${find_in_parent_folders(\"root.hcl\")}"}},
  "dependency": {"z": {"config_path": "../z", "mock_outputs": {"x": "MOCK"}}},
  "inputs": {"x": "${dependency.z.outputs.x}"}
}"#;
    repo.write("units/a/terragrunt.hcl.json", unit)
        .write("units/a/main.tf", ECHO)
        .write("units/z/main.tf", ECHO);
    assert_affects(
        &repo,
        &[
            ("units/a units/z", "root.hcl"),
            ("units/a units/z", "units/z/main.tf"),
            ("", "README.md"),
        ],
    );
    repo.yiac("apply --yes")
        .exits(0)
        .says("units/a: 1 created")
        .never_says("MOCK");
}

#[test]
fn the_units_of_a_stack_file_are_stacks_whether_their_code_is_local_or_fetched() {
    let library = Sandbox::empty();
    let reader = "dependency \"a\" {\n config_path = values.from\n mock_outputs = { x = \"MOCK\" }\n}\ninputs = { x = dependency.a.outputs.x }";
    library
        .write("app/terragrunt.hcl", format!("{INCLUDE}{reader}"))
        .write("app/main.tf", ECHO)
        .commit();
    let repo = repository(&[], &[]);
    let unit = |name: &str, source: &str, values: &str| {
        format!(
            "unit \"{name}\" {{\n source = \"{source}\"\n path = \"{name}\"\n values = {{ {values} }}\n}}\n"
        )
    };
    let db = unit("db", "${get_repo_root()}/catalog/db", "x = \"real\"");
    let app = unit(
        "app",
        &format!("git::file://{}//app", library.root.display()),
        "from = \"../db\"",
    );
    let file = "live/dev/terragrunt.stack.hcl";
    repo.write(
        "catalog/db/terragrunt.hcl",
        format!("{INCLUDE}inputs = {{ x = values.x }}"),
    )
    .write("catalog/db/main.tf", ECHO)
    .write("catalog/more/terragrunt.stack.hcl", &db)
    .write(
        file,
        format!(
            "{db}{app}stack \"more\" {{\n source = \"../../catalog/more\"\n path = \"more\"\n}}\n"
        ),
    );
    std::fs::remove_file(repo.root.join("config.yaml")).unwrap();
    repo.yiac("init").exits(0).says("catalog/db");
    let all = "live/dev/app live/dev/db live/dev/more/db";
    assert_affects(
        &repo,
        &[
            (all, "catalog/db/main.tf"),
            ("live/dev/more/db", "catalog/more/terragrunt.stack.hcl"),
            ("", "README.md"),
        ],
    );
    repo.yiac("apply --yes live/dev/app live/dev/db")
        .exits(0)
        .says("live/dev/app: 1 created")
        .never_says("MOCK");
    assert!(repo.exists("../state/live/dev/.terragrunt-stack/app.tfstate"));
    assert_eq!(affected(&repo), "");
    assert_eq!(repo.git("status --porcelain").trim(), "");

    repo.edit(
        file,
        "\"../db\"",
        "\"${\"..\"}/${split(\" \", \"db\")[0]}\"",
    );
    repo.yiac("plan live/dev/app")
        .exits(1)
        .says("which its `values` do not name");
    repo.write(file, &db)
        .yiac("list --changed-since HEAD")
        .exits(0)
        .says("deleted");
    repo.write(file, "unit \"db\" {\n");
    repo.yiac("list --changed-since HEAD")
        .exits(0)
        .says("not list its units")
        .never_says("deleted");
}

#[test]
fn the_top_of_the_repository_may_lie_above_the_consumer() {
    let repo = Sandbox::empty();
    let source = |path: &str| format!("terraform {{ source = \"${{get_repo_root()}}/{path}\" }}");
    repo.write(
        "infra/config.yaml",
        "stacks: [{path: live/*, environment: dev, kind: terragrunt}]",
    )
    .write("infra/live/inside/terragrunt.hcl", source("infra/module"))
    .write("infra/live/outside/terragrunt.hcl", source("module"))
    .write("infra/module/main.tf", "")
    .commit();
    let listed = || repo.yiac("-C infra list --changed-since HEAD").exits(0);
    listed().says("live/outside").never_says("live/inside");
    repo.write("infra/module/main.tf", "# more");
    listed().says("live/inside");
}

#[test]
fn a_root_that_is_renamed_and_broken_at_once_is_not_destroyed() {
    let repo = repository(&[("old", ""), ("other", "")], &[]);
    repo.commit();
    repo.git("mv roots/old roots/new");
    repo.edit("roots/new/main.tf", "terraform {", "terraform {{");
    assert_eq!(affected(&repo), "roots/new");
    repo.edit("roots/other/main.tf", "terraform {", "terraform {{");
    let listed = repo.yiac("list --changed-since HEAD").exits(0);
    listed
        .says("its code does not load")
        .never_says("location changed");
}

#[test]
fn a_path_counts_in_a_list_a_roots_variable_a_source_and_a_repeated_key() {
    let block = |body: &str| format!("resource \"a_b\" \"c\" {{\n{body}\n}}");
    let repo = repository(
        &[
            ("list", &block(r#"source_path = ["../../data/list"]"#)),
            (
                "default",
                &(block("source_dir = var.a")
                    + "\nvariable \"a\" { default = \"../../data/default\" }"),
            ),
            ("given", r#"locals { a = file("${path.module}/${var.a}") }"#),
            (
                "each",
                &block("for_each = var.a\nfilename = each.value.zip"),
            ),
            (
                "start",
                &block(r#"source = "../../data/start/${var.a}.zip""#),
            ),
            (
                "upload",
                &block(r#"provisioner "file" { source = "../../data/upload" }"#),
            ),
            (
                "repeat",
                &block(
                    "a = {\r\n \"dir\" = 1\r\n \"dir\" = 2\r\n file = \"x\"\r\n file = \"../../data/plain\"\r\n \"b.c\" : 1\r\n \"b.c\" : file(\"../../data/quoted\")\r\n}",
                ),
            ),
        ],
        &[],
    );
    repo.write("roots/given/terraform.tfvars", r#"a = "../../data/given""#)
        .write(
            "roots/each/a.auto.tfvars.json",
            r#"{"a": {"one": {"zip": "../../data/each"}}}"#,
        );
    assert_affects(
        &repo,
        &[
            ("", "README.md"),
            ("roots/list", "data/list/a.py"),
            ("roots/default", "data/default/a.py"),
            ("roots/given", "data/given"),
            ("roots/each", "data/each"),
            ("roots/start", "data/start/a.zip"),
            ("roots/upload", "data/upload/a.conf"),
            ("roots/repeat", "data/plain"),
            ("roots/repeat", "data/quoted"),
        ],
    );
}

#[test]
fn a_variable_may_decide_the_state_through_an_include_or_a_template() {
    let include = |name: &str| {
        format!(
            "include \"more\" {{ path = \"../../${{get_env(\"{name}\", \"{}\")}}.hcl\" }}",
            name.to_lowercase()
        )
    };
    let template = r#"generate "a" {
  path     = "backend.tf"
  contents = templatefile("../../backend.tftpl", { key = get_env("KEY", "dev") })
}"#;
    let repo = repository(
        &[],
        &[
            ("a", &include("STAGE")),
            ("b", &include("SIZE")),
            ("c", template),
        ],
    );
    repo.write("stage.hcl", STATE)
        .write("size.hcl", "inputs = { size = 1 }");
    repo.yiac("validate")
        .exits(2)
        .says("`STAGE` decides")
        .says("`KEY` decides")
        .never_says("`SIZE` decides");
}
