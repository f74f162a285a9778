//! `yiac extract`.

use std::fs;

use yiac_test::{Sandbox, files};

const COPY: &str = r#"# The shop's network.
aws_vpc:
  main: {name: shop-ENV, cidr_block: CIDR} # sized for growth

aws_s3_bucket:
  - name: shop-ENV-logs

resource.terraform_data:
  # Kept for the deploy job.
  facts:
    input:
      devices: "ENV device, ${not-a-variable}"
      policy: !file policy.json
      note: !file note.txt
      bucket: !ref aws_s3_bucket.shop-ENV-logs.arn
      size: SIZE
      version: 1.10
      team: !var team
EXTRA
outputs:
  vpc: !ref aws_vpc.main.id
"#;

fn copies() -> Sandbox {
    let repo = Sandbox::local();
    repo.write(
        "config.yaml",
        repo.read("config.yaml") + "vars: {team: shop}\n",
    );
    for (name, cidr, size, extra) in [
        ("dev", "10.0.0.0/16", "1", "  scratch: {input: only here}\n"),
        ("qa", "10.1.0.0/16", "1", "  audit: {input: 30}\n"),
        (
            "live",
            "10.2.0.0/16",
            "8",
            "    triggers_replace: [a]\n  audit: {input: 365}\n",
        ),
    ] {
        let (id, yaml) = (format!("lab/{name}/app"), COPY.replace("ENV", name));
        repo.stack(
            &id,
            &yaml
                .replace("CIDR", cidr)
                .replace("SIZE", size)
                .replace("EXTRA", extra),
        );
        repo.settings(&id, "runner: big\n");
        repo.write(&format!("environments/{id}/policy.json"), "{}");
        repo.write(&format!("environments/{id}/note.txt"), name);
    }
    repo.settings(
        "lab/qa",
        "# Second in line.\r\nafter: [lab/dev]\r\nuse:\r\n    # An empty one.\r\n    other: {}\r\n",
    );
    repo.settings("lab/live", "use: [other] # on one line\n");
    repo.write("blueprints/other/blueprint.yaml", "");
    repo
}

/// Every file's path and text.
fn listing(repo: &Sandbox) -> String {
    let mut all = ["blueprints", "environments"]
        .map(|dir| files(&repo.root.join(dir)))
        .concat();
    all.sort();
    let show = |path: &std::path::PathBuf| {
        let name = path.strip_prefix(&repo.root).unwrap().display();
        format!("==> {name}\n{}\n", repo.read(path).replace('\r', "␍"))
    };
    all.iter().map(show).collect()
}

fn roots(repo: &Sandbox) -> [String; 3] {
    ["dev", "qa", "live"].map(|name| repo.yiac(&format!("render lab/{name}/app")).exits(0).stdout)
}

#[test]
fn copies_become_one_blueprint_and_their_decisions() {
    let repo = copies();
    let (before, rendered) = (listing(&repo), roots(&repo));
    repo.commit();
    repo.yiac("extract lab/*/app --dry-run")
        .exits(0)
        .says("would write blueprints/app/blueprint.yaml");
    assert_eq!(listing(&repo), before);

    repo.yiac("extract lab/*/app")
        .exits(0)
        .says("Every stack renders as before.");
    insta::assert_snapshot!(listing(&repo));
    assert_eq!(roots(&repo), rendered);
    assert_eq!(repo.yiac("list --changed-since HEAD").exits(0).stdout, "");
    repo.yiac("extract lab/*/app")
        .exits(2)
        .says("already uses the blueprint `app`");
}

#[test]
fn a_file_or_a_setting_that_cannot_move_stays() {
    let repo = copies();
    repo.stack(
        "lab/dev/reader",
        "resource.terraform_data: {a: {input: !file ../app/policy.json}}",
    );
    repo.commit();
    repo.yiac("extract lab/*/app --name shop").exits(0);
    assert!(repo.exists("environments/lab/dev/app/policy.json"));
    assert_eq!(repo.yiac("list --changed-since HEAD").exits(0).stdout, "");
}

#[test]
fn nothing_is_written_unless_every_stack_renders_as_before() {
    let repo = Sandbox::local();
    for name in ["dev", "qa"] {
        let yaml = format!(
            "resource.terraform_data: {{a: {{for_each: [x], input: !sub '${{each.key}} {}'}}}}",
            name.len()
        );
        repo.stack(&format!("lab/{name}/app"), &yaml);
    }
    repo.stack("lab/dev/odd", "resource.terraform_data: {b: {}}");
    fs::create_dir_all(repo.root.join("blueprints/taken")).unwrap();
    let before = listing(&repo);
    for (arguments, message) in [
        ("lab/*/app", "lab/dev/app would not render as before"),
        ("lab/dev", "different names"),
        ("lab/dev --name both", "no entry in common"),
        ("lab/*/app --name taken", "blueprints/taken already exists"),
        ("lab/*/app --name ../up", "cannot name a blueprint"),
    ] {
        repo.yiac(&format!("extract {arguments}"))
            .exits(2)
            .says(message);
    }
    assert_eq!(listing(&repo), before);
}

#[test]
fn a_stack_that_links_to_a_copy_is_never_left_dangling() {
    let repo = crate::app("resource.terraform_data: {a: {}}");
    std::os::unix::fs::symlink("app", repo.root.join("environments/lab/dev/twin")).unwrap();
    repo.yiac("extract lab/*/app")
        .exits(2)
        .says("is a link to environments/lab/dev/app/");
    assert!(!repo.exists("blueprints/app"));
}

#[test]
fn no_file_is_lost_to_git_or_given_to_it() {
    let repo = Sandbox::local();
    for name in ["dev", "qa"] {
        let folder = format!("environments/lab/{name}/app");
        repo.stack(
            &format!("lab/{name}/app"),
            "resource.terraform_data: {a: {input: !path ca.pem}}",
        )
        .write(&format!("{folder}/ca.pem"), "public")
        .write(
            &format!("{folder}/later.yaml"),
            "# resource.terraform_data: {b: {}}",
        );
    }
    repo.write(
        ".gitignore",
        "*.pem\n!environments/**/*.pem\nenvironments/**/mine.yaml\n",
    )
    .commit();
    let mine = "environments/lab/dev/app/mine.yaml";
    repo.write(mine, "resource.terraform_data: {c: {}}");
    repo.yiac("extract lab/*/app")
        .exits(2)
        .says(&format!("git ignores {mine}"));
    fs::remove_file(repo.root.join(mine)).unwrap();
    repo.yiac("extract lab/*/app")
        .exits(0)
        .never_says("removed environments/lab/dev/app/later.yaml");
    repo.yiac("validate").exits(0);
    for kept in ["ca.pem", "later.yaml"] {
        assert!(repo.exists(&format!("environments/lab/qa/app/{kept}")));
    }
}
