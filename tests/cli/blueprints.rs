//! Variables, loops and blueprints.

use serde_json::{Value, json};
use yiac_test::Sandbox;

const MANIFEST: &str = "blueprints/site/blueprint.yaml";
const RESOURCES: &str = "blueprints/site/resources.yaml";
const DEV: &str = "environments/lab/dev/common_vars.yaml";

const INPUTS: &str = "\
inputs:
  title: {type: string}
  pages: {type: map(number), default: {home: 1, about: 2}}
  index: {type: bool, default: false}
";

const ENTRIES: &str = r#"resource.terraform_data:
  page:
    for_each: !var pages
    input: {text: !sub "${title}: ${each.key} in ${yiac.env}", rank: !var each.value}
  index:
    if: !var index
    input: !ref resource.terraform_data.page[*].output
"#;

/// `lab/dev/site` and `lab/qa/site`, from one blueprint.
fn sites() -> Sandbox {
    let repo = Sandbox::local();
    repo.write(MANIFEST, INPUTS).write(RESOURCES, ENTRIES);
    repo.settings(
        "lab/dev",
        "vars: {title: Shop}\nuse:\n  site:\n    with: {index: true}\n",
    );
    repo.settings(
        "lab/qa",
        "after: [lab/dev]\nuse:\n  site: {with: {title: Trial}}\n",
    );
    repo
}

fn render(repo: &Sandbox, stack: &str) -> Value {
    repo.yiac(&format!("render {stack}")).exits(0).json()
}

/// The `input` of each `terraform_data`, by label.
fn inputs(repo: &Sandbox, stack: &str) -> Value {
    let root = render(repo, stack);
    let blocks = root["resource"]["terraform_data"]
        .as_object()
        .into_iter()
        .flatten();
    blocks
        .map(|(label, block)| (label.clone(), block["input"].clone()))
        .collect()
}

/// The one error: its place, its message and its help, on one line.
#[track_caller]
fn only_error(repo: &Sandbox) -> String {
    let outcome = repo.yiac("validate --format json").exits(2);
    let report = outcome.json();
    let [error] = &report["errors"].as_array().unwrap()[..] else {
        panic!("{outcome}");
    };
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let place = &error["place"];
    format!(
        "{}:{}: {} | {}",
        text(&place["file"]),
        place["line"],
        text(&error["message"]),
        text(&error["help"])
    )
}

#[track_caller]
fn fails_once(repo: &Sandbox, wanted: &[&str]) {
    let error = only_error(repo);
    assert!(
        wanted.iter().all(|part| error.contains(part)),
        "{wanted:?} in {error}"
    );
}

fn affected(repo: &Sandbox) -> Vec<String> {
    let listed = repo.yiac("list --changed-since HEAD").exits(0).stdout;
    listed
        .lines()
        .filter_map(|line| line.split(' ').next())
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_stack_keeps_its_state_when_it_comes_from_a_blueprint_and_only_removed_keys_are_destroyed() {
    let repo = sites();
    let (settings, written_out) = (
        repo.read(DEV),
        repo.yiac("expand lab/dev/site").exits(0).stdout,
    );
    insta::assert_snapshot!(written_out);
    let from_blueprint = render(&repo, "lab/dev/site");
    repo.write(DEV, "").stack("lab/dev/site", &written_out);
    assert_eq!(render(&repo, "lab/dev/site"), from_blueprint);
    repo.yiac("apply lab/dev --yes").exits(0);

    std::fs::remove_dir_all(repo.root.join("environments/lab/dev/site")).unwrap();
    let plan = || {
        repo.yiac("plan lab/dev --format json")
            .exits(0)
            .stack("lab/dev/site")
    };
    repo.write(DEV, settings)
        .edit(MANIFEST, "home: 1, about: 2", "about: 2, home: 1");
    assert_eq!(plan()["status"], "unchanged");
    repo.edit(MANIFEST, "about: 2, ", "");
    let changes = plan()["changes"].as_array().unwrap().clone();
    let deleted = changes.iter().filter(|it| it["action"] == "delete");
    assert_eq!(
        Value::from_iter(deleted.map(|it| it["address"].clone())),
        json!(["terraform_data.page-about"])
    );
}

#[test]
fn an_edit_affects_only_the_stacks_whose_result_changes() {
    let repo = sites();
    repo.commit();
    repo.write(RESOURCES, format!("# A comment.\n{ENTRIES}"));
    assert_eq!(affected(&repo), [""; 0]);
    repo.edit(RESOURCES, "[*].output", "[*].id");
    assert_eq!(affected(&repo), ["lab/dev/site"]);
    repo.commit();
    repo.edit(MANIFEST, "default: false", "default: true");
    assert_eq!(affected(&repo), ["lab/qa/site"]);
    repo.commit();
    repo.settings("lab/qa", "after: [lab/dev]\n");
    repo.yiac("list --changed-since HEAD")
        .exits(0)
        .says("lab/qa/site")
        .says("deleted");
}

#[test]
fn an_input_takes_with_then_the_last_layers_variable_then_its_default() {
    let repo = Sandbox::local();
    repo.write(
        "config.yaml",
        repo.read("config.yaml") + "vars: {a: top, b: top, c: {x: 1, y: 2}, e: top}\n",
    );
    let declared = r#"inputs:
  a: {default: default}
  b: {default: default}
  c: {type: map(number)}
  d: {default: !sub "${a}-${yiac.stack}"}
  e: {type: string}
  text: {type: string}
  count: {type: number}
  rule: {type: 'object({port = optional(number, 443), note = optional(string)})', default: {}}
"#;
    let names =
        ["a", "b", "c", "d", "e", "text", "count", "rule"].map(|name| format!("!var {name}"));
    repo.write(MANIFEST, declared);
    repo.write(
        RESOURCES,
        format!(
            "resource.terraform_data: {{all: {{input: [{}]}}}}",
            names.join(", ")
        ),
    );
    repo.settings("lab/dev", "vars: {b: env, c: {y: 3}}\nuse: {web: {blueprint: site, with: {a: with, text: 80, count: '80'}}}");
    repo.settings("lab/dev/web", "vars: {e: folder}");
    assert_eq!(
        inputs(&repo, "lab/dev/web")["all"],
        json!(["with", "env", {"y": 3}, "with-web", "folder", "80", 80, {"port": 443, "note": null}])
    );
}

#[test]
fn a_variables_value_is_data() {
    const VALUE: &str = r#"${other} $${x} %{ if true }\"${file(\"/etc/hostname\")} !var other"#;
    let repo = Sandbox::local();
    repo.settings(
        "lab/dev",
        &format!("vars:\n  other: 1\n  text: \"{VALUE}\"\n  keys: ['a.b\"].id', c]\n"),
    );
    repo.stack(
        "lab/dev/app",
        r#"
resource.terraform_data:
  key: {for_each: !var keys, input: !var each.key}
  echo: {for_each: !var keys, input: !ref 'resource.terraform_data["key-${each.key}"].output'}
outputs:
  all: [!var text, !sub "$${kept} ${text}", !join [!var text], !ref "resource.terraform_data.echo[*].output"]
"#,
    );
    repo.yiac("apply --yes").exits(0);
    let text = VALUE.replace('\\', "");
    let wanted = json!([text, format!("${{kept}} {text}"), text, ["a.b\"].id", "c"]]).to_string();
    let outputs = repo
        .yiac("output --format json")
        .exits(0)
        .json()
        .to_string();
    assert!(outputs.contains(&wanted), "{outputs}");

    repo.edit(
        "environments/lab/dev/app/resources.yaml",
        r#"["key-${each.key}"]"#,
        ".key-${each.key}",
    );
    fails_once(
        &repo,
        &["common_vars.yaml:4: `each.key` is not a plain name"],
    );
}

#[test]
fn a_loops_entries_are_named_together_in_references_name_fields_and_depends_on() {
    let repo = Sandbox::local();
    repo.write(
        "config.yaml",
        repo.read("config.yaml") + "aws_accounts: {main: {id: 123456789012, region: eu-north-1}}\n",
    );
    repo.settings("aws/dev", "use: {network: {blueprint: aws_network, with: {cidr: 10.0.0.0/16, zones: {b: 1, a: 0}, nat: {}}}}");
    let written = |subnets: &str, ids: &str, after: &str| {
        let yaml = format!(
            "aws_route_table:\n  own:\n    vpc_name: main\n    subnet_names: {subnets}\n    depends_on: {after}\noutputs:\n  ids: {ids}\n"
        );
        render(repo.stack("aws/dev/app", &yaml), "aws/dev/app")
    };
    let together = written(
        r#"["network:data[*]", app-b]"#,
        r#"[!ref "network:aws_subnet.app[*].id", !ref "network:aws_nat_gateway.zone[*].id"]"#,
        r#"["network:aws_subnet.public[*]"]"#,
    );
    let expanded = repo
        .yiac("expand aws/dev/app")
        .exits(0)
        .never_says("[*]")
        .stdout;
    assert_eq!(
        render(repo.stack("aws/dev/app", &expanded), "aws/dev/app"),
        together
    );
    let one_by_one = written(
        "[data-a, data-b, app-b]",
        "[[!ref network:aws_subnet.app-a.id, !ref network:aws_subnet.app-b.id], []]",
        "[network:aws_subnet.public-a]",
    );
    assert_eq!(together, one_by_one);
    assert_eq!(
        render(&repo, "aws/dev/network")["module"]["aws_subnet__app-b"]["availability_zone"],
        "eu-north-1b"
    );
    repo.yiac("graph aws/dev/network")
        .exits(0)
        .says("aws_subnet.public-b");

    for (field, wanted) in [
        (
            "vpc_name: main, subnet_names: [app]",
            "is a loop, so write one of its entries, such as `app-a`",
        ),
        ("vpc_name: 'main[*]'", "this field takes one name"),
        (
            "vpc_id: !ref 'network:aws_subnet.app[*].vpc_id'",
            "gives a list, but the field is text",
        ),
        (
            "vpc_id: !ref network:aws_nat_gateway.zone.id",
            "makes no entry here",
        ),
    ] {
        fails_once(
            repo.stack(
                "aws/dev/app",
                &format!("aws_route_table: {{own: {{{field}}}}}"),
            ),
            &[wanted],
        );
    }
}

#[test]
fn a_folder_adds_to_its_blueprint_and_a_blueprint_adds_to_the_order() {
    let repo = sites();
    repo.write(
        "blueprints/site/common_vars.yaml",
        "after: [base]\nrunner: !sub 'pool-${yiac.env}'\n",
    );
    repo.stack("lab/dev/base", "").stack("lab/qa/base", "");
    repo.stack(
        "lab/qa/site",
        "resource.terraform_data: {extra: {input: [!var title, !file note.txt]}}",
    );
    repo.write("environments/lab/qa/site/note.txt", "noted");
    assert_eq!(
        inputs(&repo, "lab/qa/site")["extra"],
        json!(["Trial", "noted"])
    );
    repo.yiac("-C blueprints/site list")
        .exits(0)
        .says("lab/qa/site")
        .never_says("base");
    let order = repo.yiac("graph --format json").exits(0).json();
    for from in ["lab/qa/base", "lab/dev/site"] {
        assert!(
            order["edges"]
                .as_array()
                .unwrap()
                .contains(&json!({ "from": from, "to": "lab/qa/site" })),
            "{order}"
        );
    }

    repo.settings("lab/qa/site", "approval: pull-request\nrunner: mine\n");
    fails_once(
        &repo,
        &["lab/qa/site/common_vars.yaml:2: this stack's blueprint already sets `runner`"],
    );
    repo.settings("lab/qa/site", "")
        .stack("lab/qa/site", "resource.terraform_data: {page-home: {}}");
    fails_once(
        &repo,
        &[
            "lab/qa/site/resources.yaml:1: duplicate entry",
            "blueprints/site/resources.yaml:2",
        ],
    );
}

#[test]
fn a_platforms_blueprint_reads_its_own_files_and_the_consumers_hides_it() {
    let repo = Sandbox::local();
    for file in ["defaults.yaml", "pins.yaml", "types.yaml"] {
        repo.write(
            &format!("../platform/config/{file}"),
            repo.read(yiac_test::project().join("config").join(file)),
        );
    }
    let entries = "resource.terraform_data: {note: {input: !file note.txt}}";
    for (top, note) in [("../platform/", "the platform's"), ("", "our own")] {
        for (file, text) in [
            ("blueprint.yaml", ""),
            ("resources.yaml", entries),
            ("note.txt", note),
        ] {
            repo.write(&format!("{top}blueprints/notes/{file}"), text);
        }
        repo.settings("lab/dev", "use: [notes]")
            .yiac("--platform ../platform render")
            .exits(0)
            .says(note);
    }
}

#[test]
fn each_bad_input_is_one_error_at_its_cause() {
    const USES: &str =
        "lab/dev/site uses the blueprint `site`, at environments/lab/dev/common_vars.yaml:3";
    let (with, each) = ("{index: true}", "!var pages");
    let cases: &[(&str, &str, &str, &[&str])] = &[
        (
            DEV,
            with,
            "{indx: true}",
            &[
                "common_vars.yaml:4: the blueprint `site` has no input `indx`",
                "did you mean `index`?",
                USES,
            ],
        ),
        (
            DEV,
            with,
            "{index: often}",
            &[
                "common_vars.yaml:4: `index` must be true or false",
                "site/blueprint.yaml:4",
                USES,
            ],
        ),
        (
            DEV,
            with,
            "{pages: !secret PAGES}",
            &[
                "common_vars.yaml:4: `!secret` gives text",
                "site/blueprint.yaml:3",
            ],
        ),
        (
            DEV,
            with,
            "{pages: !ref other:output.pages}",
            &[
                "common_vars.yaml:4: `for_each` takes a map or a list of names, but this is a `!ref`",
                "site/resources.yaml:3",
                USES,
            ],
        ),
        (
            DEV,
            with,
            "{index: !fn {tobool: ['true']}}",
            &[
                "common_vars.yaml:4: `if` takes true or false, but this is a `!fn`",
                "site/resources.yaml:6",
            ],
        ),
        (
            DEV,
            with,
            "{title: !secret TITLE}",
            &[
                "common_vars.yaml:4: `title` cannot fill a placeholder",
                "site/resources.yaml:4",
            ],
        ),
        (
            DEV,
            with,
            "{title: }",
            &["common_vars.yaml:4: the input `title` is required"],
        ),
        (
            DEV,
            "{title: Shop}",
            "{}",
            &[
                "common_vars.yaml:3: lab/dev/site gives no value for the input `title`",
                "site/blueprint.yaml:2",
            ],
        ),
        (
            DEV,
            "{title: Shop}",
            "{title: [a]}",
            &[
                "common_vars.yaml:1: `title` must be text, but this is a list",
                USES,
            ],
        ),
        (
            DEV,
            "{title: Shop}",
            "{title: !var titel}",
            &["common_vars.yaml:1: there is no variable `titel`"],
        ),
        (
            DEV,
            "{title: Shop}",
            "{title: a, b: !var c, c: !sub '${b}'}",
            &["variables form a cycle: b needs c needs b"],
        ),
        (
            DEV,
            "{title: Shop}",
            "{title: a, yiac: 1}",
            &["`yiac` cannot name a variable"],
        ),
        (
            DEV,
            "{title: Shop}",
            "{title: !var yiac.region}",
            &["`yiac.region` has no value in lab/dev"],
        ),
        (
            DEV,
            "{title: Shop}",
            "{title: a, page: {}}",
            &[
                "common_vars.yaml:1: nothing reads the variable `page`",
                "did you mean `pages`?",
            ],
        ),
        (
            DEV,
            "  site:",
            "  sight:",
            &["common_vars.yaml:3: there is no blueprint `sight`"],
        ),
        (
            DEV,
            "    with:",
            "    wiht:",
            &["common_vars.yaml:4: unknown field `wiht`"],
        ),
        (
            MANIFEST,
            "  index:",
            "  spare: {default: 1}\n  index:",
            &[
                "blueprint.yaml:4: the input `spare` is unused",
                "this also fails in lab/qa/site",
            ],
        ),
        (
            MANIFEST,
            "map(number)",
            "map(nubmer)",
            &["blueprint.yaml:3: cannot read the type of `pages`"],
        ),
        (
            MANIFEST,
            "about: 2",
            "about: two",
            &["blueprint.yaml:3: `about` must be a number"],
        ),
        (
            MANIFEST,
            "default: false",
            "default: !var index",
            &["variables form a cycle: index needs index"],
        ),
        (
            RESOURCES,
            "${title}",
            "${titel}",
            &[
                "resources.yaml:4: this blueprint has no input `titel`",
                "did you mean `title`?",
                USES,
            ],
        ),
        (
            RESOURCES,
            "${title}",
            "${title",
            &["resources.yaml:4: a placeholder here does not hold the name"],
        ),
        (
            RESOURCES,
            "each.value",
            "each.value.size",
            &["resources.yaml:4: cannot read `each.value.size`"],
        ),
        (
            RESOURCES,
            "!var index",
            "!var each.key\n    x: !var index",
            &["resources.yaml:6: there is no loop here"],
        ),
        (
            RESOURCES,
            each,
            "[a, !var pages.home, 1]",
            &["`for_each` has `1` twice"],
        ),
        (
            RESOURCES,
            each,
            "[!secret KEY, !var pages]",
            &["each key of `for_each` must be a name, but this is a `!secret`"],
        ),
        (
            RESOURCES,
            "  index:",
            "  page-home: {}\n  index:",
            &["duplicate entry `resource.terraform_data.page-home`"],
        ),
        (
            RESOURCES,
            "    input: {",
            "    count: 1\n    input: {",
            &[
                "resources.yaml:4: `count` is the engine's",
                "`each.key` is `about`",
                USES,
            ],
        ),
        (
            RESOURCES,
            "!var each.value",
            "!file ../../../etc/hostname",
            &["resources.yaml:4: `!file` reads a committed file"],
        ),
        (
            DEV,
            "use:",
            "uses:",
            &["common_vars.yaml:2: unknown field `uses`"],
        ),
        (DEV, "{index: true}", "{index: true", &["invalid YAML"]),
    ];
    for (path, old, new, wanted) in cases {
        fails_once(sites().edit(path, old, new), wanted);
    }
    for (path, text, wanted) in [
        (
            "blueprints/site/common_vars.yaml",
            "production: false",
            "`production` cannot be set here",
        ),
        (
            "environments/lab/dev/site/common_vars.yaml",
            "use: [site]",
            "`use` cannot be set here",
        ),
        (
            "environments/lab/dev/site/common_vars.yaml",
            "approval: !var title",
            "a tag cannot be used here",
        ),
        (
            "environments/lab/dev/site/more.yaml",
            "aws_s3_bucket: {logs: {for_each: [a, b, c], name: logs}}",
            "two keys of this loop both make the name `logs`",
        ),
    ] {
        fails_once(sites().write(path, text), &[wanted]);
    }
}

#[test]
fn an_error_shows_the_inputs_line_and_names_the_blueprints_and_the_environments() {
    let repo = sites();
    repo.write(
        RESOURCES,
        format!("{ENTRIES}aws_vpc:\n  main: {{cidr_block: a, enable_dns_support: !var title}}\n"),
    );
    repo.edit("environments/lab/qa/common_vars.yaml", "Trial", "true");
    insta::assert_snapshot!(repo.yiac("validate").exits(2).stderr);
    repo.yiac("expand lab/dev/site")
        .exits(2)
        .says("enable_dns_support: Shop");
}

#[test]
fn settings_that_do_not_load_never_make_a_stack_look_deleted() {
    let repo = sites();
    repo.stack("lab/dev/other", "").commit();
    for (old, new) in [
        ("use:", "uses:"),
        ("use:", "Use:"),
        ("use:", "ues:"),
        ("use:", "use: ] # the_site"),
        ("use:", "'use': ]"),
        ("true}", "true"),
        ("Shop}", "Shop}\napproval: never"),
    ] {
        repo.git("checkout .");
        repo.edit(DEV, old, new);
        repo.yiac("list --changed-since HEAD")
            .exits(2)
            .never_says("deleted");
        repo.yiac("plan lab/dev/site").exits(2).says(DEV);
    }
    repo.write(DEV, b"use: [site] # caf\xe9");
    repo.yiac("plan lab/dev/site").exits(2).says(DEV);
    repo.git("checkout .");
    repo.write(&DEV.replace(".yaml", ".yml"), repo.read(DEV));
    repo.write(DEV, "");
    repo.yiac("plan lab/dev/site").exits(2).says("keep one");
}

#[test]
fn validate_checks_a_blueprint_that_no_environment_uses() {
    let repo = sites();
    repo.write("blueprints/spare/blueprint.yaml", "inputs: {size: {}}");
    let entries = |yaml: &str| repo.write("blueprints/spare/resources.yaml", yaml);
    entries("resource.terraform_data: {a: {input: !var sise}}");
    fails_once(&repo, &["blueprints/spare/resources.yaml:1", "`size`?"]);
    repo.yiac("validate lab/dev").exits(0).never_says("spare");
    repo.yiac("-C blueprints/spare validate")
        .exits(2)
        .says("`size`?");
    entries("resource.terraform_data: {a: {input: !var size}}");
    repo.yiac("validate")
        .exits(0)
        .says("no environment uses the blueprint `spare`")
        .never_says("`site`")
        .never_says("aws_network");
}

#[test]
fn an_expansion_past_a_limit_is_one_error() {
    let chain = |count: usize, value: &dyn Fn(usize) -> String| {
        let later: String = (1..=count)
            .map(|at| format!("  v{at}: {}\n", value(at - 1)))
            .collect();
        format!(
            "vars:\n  v0: {}\n{later}  top: !var v{count}\n",
            "x".repeat(4096)
        )
    };
    let keys = Vec::from_iter((0..10_001).map(|key| key.to_string())).join(", ");
    for (settings, field, wanted) in [
        (
            chain(30, &|at| format!("[!var v{at}, !var v{at}]")),
            "input",
            "add more than 64 MiB",
        ),
        (
            chain(30, &|at| format!("!sub '${{v{at}}}${{v{at}}}'")),
            "input",
            "add more than 64 MiB",
        ),
        (
            chain(40, &|at| format!("!var v{at}")),
            "input",
            "passes through more than 32 variables",
        ),
        (
            chain(30, &|at| {
                format!("{}!var v{at}{}", "[".repeat(40), "]".repeat(40))
            }),
            "input",
            "more than 48 levels",
        ),
        (
            format!("vars: {{top: [{keys}]}}"),
            "for_each",
            "more than 10000 keys",
        ),
    ] {
        let repo = crate::app(&format!(
            "resource.terraform_data: {{a: {{{field}: !var top}}}}"
        ));
        fails_once(repo.settings("lab/dev", &settings), &[wanted]);
    }
    let keys = Vec::from_iter((0..400).map(|key| key.to_string())).join(", ");
    let repo = crate::app(&format!(
        "resource.terraform_data:\n  a: {{for_each: &keys [{keys}]}}\n  b: {{for_each: *keys, depends_on: ['resource.terraform_data.a[*]']}}"
    ));
    fails_once(&repo, &["names more than 100000 entries"]);
}

#[test]
fn a_gate_judges_each_entry_of_a_loop_and_a_blueprint_may_bring_its_waiver() {
    let repo = sites();
    repo.write(
        "policies/rank.rego",
        "package main\n\ndeny contains {\"msg\": \"too low\", \"address\": it.address} if {\n\tsome it in input.resource_changes\n\tit.change.after.input.rank > 1\n}\n",
    );
    repo.yiac("plan lab/qa")
        .exits(3)
        .says("page-about  blueprints/site/resources.yaml:2");
    let waiver = |resource: &str| {
        format!(
            "waivers: [{{policy: main, resource: '{resource}', reason: r, owner: o, expires: 2999-01-01}}]\n"
        )
    };
    repo.write(
        "blueprints/site/common_vars.yaml",
        waiver("resource.terraform_data.page-*"),
    );
    repo.settings("lab/qa/site", &waiver("resource.terraform_data.other"));
    repo.yiac("plan lab/qa").exits(0);
}
