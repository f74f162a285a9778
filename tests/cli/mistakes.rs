//! Bad input is named at once, with its place and its fix, before any process starts.

use std::os::unix::fs::PermissionsExt;

use crate::{APP, app};

#[test]
fn every_error_comes_at_once_and_no_process_starts() {
    let mut repo = app("\
aws_vpx: [{name: a}]
aws_vpc:
  main: {cidr_block: [10.0.0.0/16], enable_dns_support: yes}
aws_subnet:
  - {name: app, vpc_name: mian, cidr_blok: 10.0.1.0/24}
  - {cidr_block: 10.0.2.0/24}
aws_security_group:
  web:
    vpc_id: !ref aws_vpc.main.idd
    description: !file missing.txt
    ingress:
      https: {prot: 443, port: 1, port: 2}
resource.random_id:
  a: {count: 2, prefix: !secert A}
");
    repo.write(
        "environments/lab/dev/app/more.yml",
        "aws_vpc:\n  - {name: main, cidr_block: 10.1.0.0/16}\n",
    );
    repo.stack("lab/dev/tabs", "aws_vpc:\n\tmain: {}\n")
        .settings("lab/dev", "comon_tags: {a: b}\napproval: reviewer\n");
    for program in ["tofu", "git"] {
        repo.write(
            &format!("../bin/{program}"),
            "#!/bin/sh\necho started > \"$HOME/started\"\n",
        );
        std::fs::set_permissions(
            repo.beside("bin").join(program),
            PermissionsExt::from_mode(0o755),
        )
        .unwrap();
    }
    repo.set("PATH", repo.beside("bin"));
    let validate = repo.yiac("validate").exits(2);
    insta::assert_snapshot!(validate.stderr);
    for command in ["plan", "apply --yes", "destroy --yes", "output"] {
        assert_eq!(repo.yiac(command).exits(2).stderr, validate.stderr);
    }
    assert_eq!(
        repo.yiac("validate --format json").exits(2).json()["errors"][0]["place"]["line"],
        1
    );
    assert!(!repo.exists("../home/started"));
}

#[test]
fn each_kind_of_mistake_is_named() {
    let repo = app("");
    repo.stack("lab/dev/one", "aws_vpc: {main: {cidr_block: a}}")
        .stack("lab/dev/two", "aws_vpc: {main: {cidr_block: a}}");
    for (yaml, message) in [
        ("- a", "a resources file is a map"),
        (
            "aws_vpc: {name: a, cidr_block: b}",
            "start the entry with `- name:`",
        ),
        ("aws_vpc: {a: b}", "must be a map of fields"),
        (
            "aws_subnet: {a: {vpc_name: main, cidr_block: a}}",
            "write `one:aws_vpc.main` or `two:aws_vpc.main`",
        ),
        (
            "aws_subnet: {a: {vpc_name: 'one:main', vpc_id: b, cidr_block: a}}",
            "both by name and by value",
        ),
        (
            "aws_subnet: {a: {cidr_block: a}}",
            "lacks the required field `vpc_name`",
        ),
        (
            "local_file: {a: {content: !ref aws_vpc.main.id}}",
            "did you mean `one:aws_vpc.main`?",
        ),
        (
            "local_file: {a: {content: !ref 'onw:aws_vpc.main.id'}}",
            "did you mean `one`?",
        ),
        (
            "local_file: {a: {content: !ref 'a.b.c + file(\"x\")'}}",
            "this is not a reference",
        ),
        (
            "local_file: {a: {content: !ref local_file.a.filename}}",
            "entries form a cycle",
        ),
        (
            "local_file: {a: {content: !file ../../../../../outside}}",
            "reads a committed file of this repository",
        ),
        (
            "local_file: {a: {content: !file ../../../../.env}}",
            "reads a committed file of this repository",
        ),
        (
            "local_file: {a: {content: !secret not a name}}",
            "not the name of a secret",
        ),
        (
            "local_file: {a: {content: a, moved_from: b}, b: {content: b}}",
            "`local_file.b` is still declared",
        ),
        (
            "local_file: {a: {content: a}}\nforget: [local_file.a]",
            "`local_file.a` is still declared",
        ),
        (
            "resource.terraform_data: {a: {provisioner: {local-exec: {command: a}}}}",
            "the engine's argument",
        ),
        (
            "resource.terraform_data: {a: {lifecycle: {prevent_destory: true}}}",
            "did you mean `prevent_destroy`?",
        ),
        (
            "resource.cloudflare_zone: {a: {}}",
            "the provider `cloudflare` has no pinned version",
        ),
    ] {
        repo.stack(APP, yaml)
            .yiac("validate")
            .exits(2)
            .says(message)
            .says("resources.yaml:")
            .says("Found 1 error");
    }
    repo.yiac("validate lab/dev/one").exits(0);
    repo.yiac("validate lab/dve")
        .exits(2)
        .says("did you mean `lab/dev`?");
    repo.stack(APP, "")
        .stack("lab/dev/one/below", "")
        .yiac("validate lab/dev/one")
        .exits(2)
        .says("below/resources.yaml belongs to no");
    repo.write("modules/a/main.tf", "")
        .yiac("-C modules destroy --yes")
        .exits(2)
        .says("no stack below this folder");
    repo.write("environments/lab/dev/resources.yaml", "")
        .yiac("validate")
        .exits(2)
        .says("belongs to no stack");
}

#[test]
fn an_engine_error_points_at_its_yaml() {
    let repo = app("local_file:\n  a:\n    content: x\n    file_permission: wide\n");
    repo.yiac("plan")
        .exits(1)
        .says("(`local_file.a`)")
        .says("resources.yaml:4");
    repo.stack(APP, "\nresource.local_file:\n  b: {filename: b}\n");
    repo.yiac("plan")
        .exits(1)
        .says("(`resource.local_file.b`)")
        .says("resources.yaml:3");
}
