//! Files as people really save them give the clean file's result, or an error that names the cause.

use yiac_test::Sandbox;

use crate::{APP, app};

#[test]
fn dotenv_gives_each_value_as_it_was_meant() {
    let names = ["A", "B", "C", "D", "E", "F"];
    let secrets: String = names
        .iter()
        .map(|name| format!("!secret {name}, '|', "))
        .collect();
    let repo = app(&format!(
        "local_file: {{a: {{filename: seen, content: !join [{secrets}]}}}}"
    ));
    let text = "A=\"one\"  # note\nB = \"t\\\"wo\\n\"\n\nC=a#b $c\t# note\n  export D='C:\\new'\nE=#5\nF='x\ny'\nG= # none";
    repo.write(".env", text).yiac("apply --yes").exits(0);
    assert_eq!(repo.read("seen"), "one|t\"wo\n|a#b $c|C:\\new|#5|x\ny|");
    for broken in ["B=\"open\nC=\"two\"", "B=nul\0", "B='a' b", "B"] {
        repo.write(".env", format!("A=1\n{broken}\n"))
            .yiac("list")
            .exits(2)
            .says(".env:2 is not a variable");
    }
}

#[test]
fn a_glob_finds_every_root_however_its_backend_is_spelt() {
    let repo = Sandbox::local();
    repo.edit(
        "config.yaml",
        "\n",
        "\nstacks: [{path: 'tf/**', environment: dev}]",
    );
    for (name, backend) in [
        ("a", "backend\t\"local\""),
        ("b", "backend\"local\""),
        ("c", "backend  local"),
    ] {
        repo.write(
            &format!("tf/{name}/main.tf"),
            format!("locals {{ a = \"/*\" }}\nterraform {{\n{backend} {{}}\n}}\n/* */"),
        );
    }
    repo.write("tf/a/._main.tf", b"\0\xff")
        .write("tf/module/main.tf", "/*\nbackend \"local\" {}\n*/");
    std::os::unix::fs::symlink("..", repo.root.join("tf/a/up")).unwrap();
    assert_eq!(repo.yiac("list").exits(0).stdout, "tf/a\ntf/b\ntf/c\n");
    repo.commit();
    assert_eq!(repo.yiac("list --changed-since HEAD").exits(0).stdout, "");
    repo.write(
        "tf/d/main.tf",
        b"# caf\xe9\nterraform {\nbackend \"local\" {}\n}",
    )
    .yiac("plan tf/d")
    .exits(0)
    .says("tf/d: no changes");
}

#[test]
fn a_modules_files_are_read_as_the_engine_reads_them() {
    let repo = app("own: {a: {more: 1}}");
    repo.write(
        "modules/own/variables.tf",
        "variable \"a\" {}\nvariable \"b\" { default = 1 }",
    );
    repo.write(
        "modules/own/override.tf",
        "variable \"a\" { default = 1 }\nvariable \"b\" { description = \"b\" }",
    );
    repo.write("modules/own/more.tofu", "variable \"more\" {}")
        .write("modules/own/._main.tf", b"\0\xff");
    repo.yiac("plan").exits(0);
    repo.write(
        "modules/own/module.yaml",
        "description: a\n---\nstateful: true",
    );
    repo.yiac("validate").exits(2).says("one YAML document");
    repo.write("modules/own/module.yaml", "description: a")
        .write("modules/own/module.YML", "stateful: true");
    repo.yiac("validate").exits(2).says("one YAML document");
    repo.write("modules/own/more.tf.json", "{\"variable\": {}}")
        .yiac("validate")
        .exits(2)
        .says("declare them in a .tf");
}

#[test]
fn entries_tidied_into_a_subfolder_are_not_taken_as_deleted() {
    let repo = app("");
    repo.write(
        &format!("environments/{APP}/files/values.yaml"),
        "aws_vpc: a\nresource.a.b_c: {}",
    );
    repo.write(
        &format!("environments/{APP}/files/config.yaml"),
        "%{ for a in b }",
    );
    repo.yiac(&format!("validate -C environments/{APP}/files"))
        .exits(0);
    for yaml in ["aws_vpc: {}", "resource.random_id: {}"] {
        repo.write("environments/lab/dev/other/eu/net.yaml", yaml)
            .yiac("validate")
            .exits(2)
            .says("belongs to no stack");
    }
}
