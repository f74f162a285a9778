//! The checksums that `yiac pin` records, against a local mirror of the tools' releases.

use serde_json::json;
use sha2::{Digest, Sha256};
use yiac_test::{Sandbox, Service, project, tools};

use crate::{app, change, check, plan_of};

const OPA_ASSETS: [&str; 4] = [
    "opa_darwin_amd64",
    "opa_darwin_arm64_static",
    "opa_linux_amd64_static",
    "opa_linux_arm64_static",
];

/// Publishes an `opa` that is the real one behind a `comment`, and gives its checksum.
fn release_opa(repo: &Sandbox, comment: &str) -> String {
    let program = format!(
        "#!/bin/sh\n# {comment}\nexec {} \"$@\"\n",
        tools().join("bin/opa").display()
    );
    let sum = hex::encode(Sha256::digest(&program));
    for name in OPA_ASSETS {
        repo.write(&format!("../mirror/v1.17.0/{name}"), &program);
        repo.write(
            &format!("../mirror/v1.17.0/{name}.sha256"),
            format!("{sum}  {name}\n"),
        );
    }
    sum
}

/// A consumer with a policy, whose PATH has only an `opa` of another version.
fn mirrored() -> (Sandbox, Service) {
    let (mut repo, server) = (app(""), Service::github());
    repo.script("opa", "echo Version: 0.70.0");
    repo.write("policies/p.rego", "package p\ndeny contains \"judged\"");
    let platforms = [
        "darwin_amd64",
        "darwin_arm64",
        "linux_amd64",
        "linux_arm64",
        "windows_amd64",
    ];
    let sums =
        platforms.map(|platform| format!("{}  tofu_1.11.5_{platform}.zip\n", "a".repeat(64)));
    repo.write("../mirror/v1.11.5/tofu_1.11.5_SHA256SUMS", sums.concat());
    server.seed(json!({"static": repo.beside("mirror")}));
    for tool in [
        "ENGINE",
        "OPA",
        "TRIVY",
        "TFLINT",
        "INFRACOST",
        "TERRAGRUNT",
    ] {
        repo.set(
            &format!("YIAC_{tool}_MIRROR"),
            format!("{}/_static", server.url),
        );
    }
    repo.set("YIAC_CACHE_DIR", repo.beside("store"));
    (repo, server)
}

fn judge(repo: &Sandbox) -> yiac_test::Outcome {
    check(
        repo,
        &plan_of([change("aws_vpc.a", &["create"], json!(null), json!({}))]),
        "",
    )
    .exits(3)
}

#[test]
fn a_release_that_is_replaced_with_its_checksum_is_refused_once_recorded() {
    let (repo, _server) = mirrored();
    let sum = release_opa(&repo, "the original");
    repo.yiac("pin").exits(0).says("wrote tools.sha256");
    let record = repo.read("tools.sha256");
    assert_eq!(
        record.lines().filter(|line| !line.starts_with('#')).count(),
        8,
        "{record}"
    );
    assert!(
        OPA_ASSETS
            .iter()
            .all(|name| record.contains(&format!("{sum}  opa/1.17.0/{name}\n"))),
        "{record}"
    );

    // The replacement enters the store while there is no record.
    release_opa(&repo, "a replacement");
    judge(repo.write("tools.sha256", "")).says("judged");
    repo.write(
        "tools.sha256",
        format!("\u{feff}{}", record.replace('\n', "\r\n")),
    );
    judge(&repo)
        .says("does not match the checksum that `yiac pin` recorded")
        .never_says("judged");
    repo.yiac("pin")
        .exits(3)
        .says("is no longer the recorded one");
    release_opa(&repo, "the original");
    judge(&repo).says("judged");
    repo.yiac("pin").exits(0).never_says("wrote");

    repo.write("tools.sha256", record.replacen(&sum, "abc", 1))
        .yiac("validate")
        .exits(2)
        .says("tools.sha256:2");
}

#[test]
fn an_engines_recorded_checksum_is_enforced() {
    let (repo, _server) = mirrored();
    repo.yiac("pin")
        .exits(1)
        .says("not every checksum of opa 1.17.0 is recorded");
    for platform in ["darwin_amd64", "darwin_arm64", "linux_amd64", "linux_arm64"] {
        repo.write(
            &format!("../mirror/v1.11.5/tofu_1.11.5_{platform}.zip"),
            "something else",
        );
    }
    repo.yiac("plan")
        .exits(1)
        .says("cannot install tofu 1.11.5")
        .says("that `yiac pin` recorded");
}

#[test]
fn the_platforms_record_serves_every_consumer() {
    let (repo, _server) = mirrored();
    for file in [
        "config/defaults.yaml",
        "config/pins.yaml",
        "policies/stateful/stateful.rego",
        "policies/stateful/types.rego",
    ] {
        repo.write(
            &format!("../platform/{file}"),
            repo.read(project().join(file)),
        );
    }
    let sum = release_opa(&repo, "the original");
    repo.yiac("-C ../platform pin")
        .exits(1)
        .says("wrote config/tools.sha256")
        .says("checksum of trivy");
    assert!(repo.read("../platform/config/tools.sha256").contains(&sum));
    repo.yiac("--platform ../platform pin")
        .exits(0)
        .never_says("wrote");

    release_opa(&repo, "a replacement");
    judge(&repo).says("judged");
    repo.yiac("--platform ../platform check plan.json")
        .exits(3)
        .says("that `yiac pin` recorded");
    repo.yiac("pin").exits(0);
    repo.yiac("--platform ../platform validate")
        .exits(2)
        .says("the platform records another checksum");
}

#[test]
fn a_download_is_tried_again_unless_the_file_is_missing() {
    let (repo, server) = mirrored();
    judge(&repo).says("404").says("YIAC_OPA_MIRROR");
    assert_eq!(server.all("requests").len(), 1);
    repo.yiac("validate")
        .exits(0)
        .says("policies/ was not checked");
    release_opa(&repo, "the original");
    server.seed(
        json!({"faults": [{"path": "/opa_", "status": 503}, {"path": "/opa_", "status": 429}]}),
    );
    judge(&repo).says("judged");
}
