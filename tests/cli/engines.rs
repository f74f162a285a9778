//! Getting engines and providers, and refusing ones that were tampered with.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::json;
use sha2::{Digest, Sha256};
use yiac_test::{Sandbox, Service, files, tools};

use crate::app;

pub fn zipped(name: &str, program: &Path) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    zip.start_file(name, options.unix_permissions(0o755))
        .unwrap();
    zip.write_all(&fs::read(program).unwrap()).unwrap();
    zip.finish().unwrap().into_inner()
}

/// Gives the repository a store of its own, and a mirror that has `random` as an archive, as a registry does. The store
/// then holds a copy, where it only links to an unpacked mirror's. Returns the archive.
pub fn use_packed_mirror(repo: &mut Sandbox) -> Vec<u8> {
    let random = "registry.opentofu.org/hashicorp/random";
    let program = files(&tools().join("plugins").join(random)).remove(0);
    let [name, platform] = [0, 1].map(|up| program.iter().rev().nth(up).unwrap().to_str().unwrap());
    let archive = zipped(name, &program);
    let packed = format!("../zips/{random}/terraform-provider-random_3.9.0_{platform}.zip");
    let mirror = format!(
        "provider_installation {{\n filesystem_mirror {{ path = {} }}\n}}",
        json!(repo.beside("zips"))
    );
    repo.write(&packed, &archive).write("../zips.tfrc", mirror);
    repo.set("TF_CLI_CONFIG_FILE", repo.beside("zips.tfrc"));
    repo.set("YIAC_CACHE_DIR", repo.beside("store"));
    archive
}

#[test]
fn an_engine_that_is_not_on_path_comes_from_its_release() {
    let github = Service::github();
    let platform = files(&tools().join("plugins"))[0]
        .parent()
        .unwrap()
        .file_name()
        .unwrap()
        .to_str()
        .unwrap()
        .to_owned();
    for (engine, program, version, folder) in [
        ("opentofu", "tofu", "1.11.5", "v1.11.5"),
        ("terraform", "terraform", "1.15.5", "1.15.5"),
    ] {
        let mut repo = app("resource.terraform_data: {a: {}}");
        repo.write(
            "config.yaml",
            format!("backend: {{type: local, key: a}}\nengine: {{name: {engine}}}"),
        );
        let archive = zipped(program, &tools().join("bin").join(program));
        let name = format!("{program}_{version}_{platform}.zip");
        let sums = format!("../mirror/{folder}/{program}_{version}_SHA256SUMS");
        repo.write(&format!("../mirror/{folder}/{name}"), &archive)
            .write(&sums, format!("{}  {name}\n", "0".repeat(64)));
        repo.write(
            &format!("../bin/{program}"),
            "#!/bin/sh\necho OpenTofu v1.6.0\n",
        );
        fs::set_permissions(
            repo.beside("bin").join(program),
            PermissionsExt::from_mode(0o755),
        )
        .unwrap();
        github.seed(json!({"static": repo.beside("mirror")}));
        repo.set("YIAC_ENGINE_MIRROR", format!("{}/_static", github.url));
        repo.set("YIAC_CACHE_DIR", repo.beside("store"));
        repo.set("PATH", repo.beside("bin"));

        repo.yiac("plan")
            .exits(1)
            .says("does not match the checksum");
        assert_eq!(files(&repo.beside("store")), Vec::<PathBuf>::new());
        repo.write(
            &sums,
            format!("{}  {name}\n", hex::encode(Sha256::digest(&archive))),
        )
        .yiac("plan")
        .exits(0)
        .says("1 to create");
        fs::remove_dir_all(repo.beside("mirror")).unwrap();
        repo.yiac("plan").exits(0);
    }
}

fn with_own_store() -> Sandbox {
    let mut repo = Sandbox::local();
    use_packed_mirror(&mut repo);
    for n in 0..3 {
        repo.stack(
            &format!("lab/dev/s{n}"),
            "resource.random_id: {a: {byte_length: 1}}",
        );
    }
    repo
}

pub fn stored(repo: &Sandbox, name: &str) -> PathBuf {
    files(&repo.beside("store"))
        .into_iter()
        .find(|path| {
            path.file_name()
                .unwrap()
                .to_str()
                .unwrap()
                .starts_with(name)
        })
        .unwrap()
}

#[test]
fn a_provider_enters_the_store_once_and_again_if_it_is_altered() {
    let repo = with_own_store();
    assert_eq!(
        repo.yiac("plan --jobs 3")
            .exits(0)
            .stderr
            .matches("verifying hashicorp/random")
            .count(),
        1
    );
    repo.yiac("plan lab/dev/s0")
        .exits(0)
        .never_says("verifying");
    assert!(
        !repo
            .read(".yiac/stacks/lab/dev/s0/.terraform.lock.hcl")
            .contains("h1:")
    );

    let provider = stored(&repo, "terraform-provider-random");
    assert!(provider.metadata().unwrap().permissions().readonly());
    fs::set_permissions(&provider, PermissionsExt::from_mode(0o755)).unwrap();
    fs::write(&provider, "#!/bin/sh\nexit 1\n").unwrap();
    repo.yiac("plan lab/dev/s0").exits(0).says("verifying");
}

#[test]
fn a_committed_lock_file_is_enforced_even_for_a_stored_provider() {
    let repo = with_own_store();
    repo.yiac("plan lab/dev/s0").exits(0);
    let lock = repo.read(stored(&repo, ".terraform.lock.hcl"));
    repo.write(".terraform.lock.hcl", &lock)
        .yiac("plan lab/dev/s0")
        .exits(0);
    let hash = lock.split("h1:").nth(1).unwrap().split('"').next().unwrap();
    repo.edit(".terraform.lock.hcl", hash, &format!("{}=", "A".repeat(43)))
        .yiac("plan lab/dev/s0")
        .exits(1)
        .says("checksums");
    repo.edit(".terraform.lock.hcl", "3.9.0", "3.8.0")
        .yiac("validate")
        .exits(2)
        .says("locked at 3.8.0, but pinned at 3.9.0");
}

#[test]
fn a_provider_archive_cut_half_way_never_enters_the_store() {
    let mut repo = with_own_store();
    let is_random = |path: &PathBuf| {
        path.to_string_lossy()
            .contains("opentofu.org/hashicorp/random")
    };
    let program = files(&tools().join("plugins"))
        .into_iter()
        .find(is_random)
        .unwrap();
    let name = |path: &Path| path.file_name().unwrap().to_str().unwrap().to_owned();
    let archive = zipped(&name(&program), &program);
    let path = format!(
        "../mirror/registry.opentofu.org/hashicorp/random/terraform-provider-random_3.9.0_{}.zip",
        name(program.parent().unwrap())
    );
    let mirror = format!(
        "provider_installation {{\n filesystem_mirror {{ path = {} }}\n}}",
        json!(repo.beside("mirror"))
    );
    repo.write("../mirror.tfrc", mirror);
    repo.set("TF_CLI_CONFIG_FILE", repo.beside("mirror.tfrc"));
    repo.write(&path, &archive[..archive.len() / 2])
        .yiac("plan lab/dev/s0")
        .exits(1)
        .says("hashicorp/random");
    repo.write(&path, &archive)
        .yiac("plan lab/dev/s0")
        .exits(0)
        .says("verifying")
        .says("1 to create");
}
