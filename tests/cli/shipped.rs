//! `!path` and `!zip`.

use std::fs;
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};

use yiac_test::Sandbox;

use crate::{APP, app, attributes};

const WORKER: &str = "\
resource.terraform_data:
  a:
    input:
      archive: !zip ../../../../src/worker
      hash: !fn {filesha256: [!zip ../../../../src/worker]}
      text: !fn {file: [!path notes.txt]}
";
const NOTES: &str = "environments/lab/dev/app/notes.txt";

fn worker(mode: u32) -> Sandbox {
    let repo = app(WORKER);
    repo.write("src/worker/lib/queue.py", "pass\n")
        .write("src/worker/bootstrap", "#!/bin/sh\n")
        .write(NOTES, "${hello}")
        .write(".gitignore", "__pycache__/\n*.log\n");
    let bootstrap = repo.root.join("src/worker/bootstrap");
    fs::set_permissions(bootstrap, fs::Permissions::from_mode(mode)).unwrap();
    repo.commit();
    repo
}

#[test]
fn an_archive_is_the_same_in_every_checkout() {
    let (first, second) = (worker(0o775), worker(0o700));
    second
        .write("src/worker/lib/__pycache__/queue.pyc", "local")
        .write("src/worker/debug.log", "local")
        .write("src/worker/.DS_Store", "local");
    let digest =
        |repo: &Sandbox| repo.yiac("plan --format json").exits(0).stack(APP)["digest"].take();
    assert_eq!(digest(&first), digest(&second));

    first.yiac("apply --yes").exits(0);
    let input = attributes(&first, APP, "a")["input"]["value"].take();
    assert_eq!(input["text"], "${hello}");
    // States hold these, so another archive of the same files would redeploy every function.
    assert_eq!(
        input["hash"],
        "6093867115000377242eeaf002629d5da658af0a7410fd49deebdb1be7517810"
    );
    assert_eq!(input["archive"], "yiac-files/cb0cb19da6bbf0a1/worker.zip");
    let path = format!(".yiac/stacks/{APP}/{}", input["archive"].as_str().unwrap());
    let mut archive = zip::ZipArchive::new(fs::File::open(first.root.join(path)).unwrap()).unwrap();
    let members = [0, 1].map(|at| {
        let (mut member, mut text) = (archive.by_index(at).unwrap(), String::new());
        member.read_to_string(&mut text).unwrap();
        format!(
            "{} {:o} {text}",
            member.name().unwrap(),
            member.unix_mode().unwrap() & 0o777
        )
    });
    assert_eq!(
        members,
        ["bootstrap 755 #!/bin/sh\n", "lib/queue.py 644 pass\n"]
    );
    assert_eq!(archive.len(), 2);

    first.write("src/worker/lib/queue.py", "print()\n");
    first
        .yiac("plan")
        .exits(0)
        .says("1 to update")
        .says("/worker.zip");
}

#[test]
fn an_edit_affects_each_stack_that_ships_the_file() {
    let repo = worker(0o755);
    repo.stack(
        "lab/qa/app",
        "resource.terraform_data: {a: {input: !zip ../../../../src/worker}}",
    )
    .stack("lab/qa/other", "resource.terraform_data: {a: {}}")
    .commit();
    let both = [APP, "lab/qa/app"];
    for (path, expected) in [
        ("src/worker/lib/queue.py", &both[..]),
        ("src/worker/lib/new.py", &both),
        (NOTES, &[APP]),
        ("src/worker/debug.log", &[]),
        ("src/other.py", &[]),
    ] {
        let listed = repo
            .write(path, "edited")
            .yiac("list --changed-since HEAD --format json");
        let stacks = listed.exits(0).json()["stacks"].take();
        let ids: Vec<_> = stacks
            .as_array()
            .unwrap()
            .iter()
            .map(|it| &it["id"])
            .collect();
        assert_eq!(ids, expected, "{path}");
        repo.commit();
    }
}

#[test]
fn only_the_repositorys_committed_files_are_shipped() {
    let repo = worker(0o755);
    repo.write("../outside.txt", "outside")
        .write(".env", "A=b")
        .write("src/build.log", "");
    fs::create_dir(repo.root.join("src/linked")).unwrap();
    symlink(repo.beside("outside.txt"), repo.root.join("src/linked/a")).unwrap();
    for (value, message) in [
        (
            "!path ../../../../../outside.txt",
            "`!path` reads a committed file of this repository",
        ),
        (
            "!zip ../../../../..",
            "`!zip` reads a committed folder of this repository",
        ),
        ("!path /outside.txt", "reads a committed file"),
        ("!path ../../../../.env", "reads a committed file"),
        ("!zip ../../../../.git", "reads a committed folder"),
        (
            "!path ../../../../src/linked/a",
            "links to a file outside the repository",
        ),
        (
            "!zip ../../../../src/linked",
            "links to a file outside the repository",
        ),
        (
            "!path ../../../../src/build.log",
            "git ignores src/build.log",
        ),
        ("!path ../../../../src/worker", "is a folder"),
        ("!zip notes.txt", "is not a folder with committed files"),
        (
            "!path missing.txt",
            "cannot read environments/lab/dev/app/missing.txt",
        ),
    ] {
        repo.stack(
            APP,
            &format!("resource.terraform_data:\n  a:\n    input: {value}"),
        );
        let outcome = repo.yiac("validate").exits(2).says(message);
        assert_eq!(outcome.stderr.matches("-->").count(), 1, "{outcome}");
    }
}
