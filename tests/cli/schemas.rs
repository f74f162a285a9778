//! `resource.*` and `data.*` entries, against the real providers' schemas.

use serde_json::json;

use crate::{APP, app};

#[test]
fn mistakes_are_named_by_line_and_a_stored_schema_needs_no_engine() {
    let mut repo = app("\
resource.aws_sqs_queu: {a: {}}
resource.aws_security_group:
  web:
    nmae: web
    ingress: [{from_prot: 1}]
    timeouts: {crate: 1m}
    revoke_rules_on_delete: maybe
resource.aws_ssm_parameter:
  a: {type: String, value: !ref resource.aws_security_group.web.arm}
data.aws_region: {a: {description: computed}}
");
    let first = repo.yiac("validate").exits(2);
    repo.set("PATH", "/nowhere");
    let again = repo.yiac("plan").exits(2);
    assert!(first.stderr.ends_with(&again.stderr), "{first}\n{again}");
    insta::assert_snapshot!(again.stderr);
}

#[test]
fn common_tags_go_where_a_type_has_tags_and_objects_are_completed() {
    let repo = app("\
resource.aws_security_group: {a: {ingress: [{from_port: 1, to_port: 1, protocol: tcp, self: True}], tags: {team: own}}}
resource.aws_route: {a: {route_table_id: r}}
data.aws_vpc: {a: {}}
resource.google_compute_disk: {a: {name: a}}
");
    let root = repo
        .settings(APP, "common_tags: {team: common, env: dev}")
        .yiac("render")
        .exits(0)
        .json();
    let group = &root["resource"]["aws_security_group"]["a"];
    assert_eq!(group["tags"], json!({"team": "own", "env": "dev"}));
    assert_eq!(
        (
            &group["ingress"][0]["self"],
            group["ingress"][0].get("description")
        ),
        (&json!(true), Some(&json!(null)))
    );
    assert_eq!(
        root["resource"]["google_compute_disk"]["a"]["labels"]["env"],
        "dev"
    );
    assert_eq!(
        (
            &root["resource"]["aws_route"]["a"],
            &root["data"]["aws_vpc"]["a"]
        ),
        (&json!({"route_table_id": "r"}), &json!({}))
    );

    repo.commit();
    repo.settings(APP, "common_tags: {env: qa}")
        .yiac("list --changed-since HEAD")
        .exits(0)
        .says(APP);
}

#[test]
fn validate_says_when_it_could_not_get_a_schema() {
    let repo = app("resource.absent_thing: {a: {}}");
    repo.settings(
        APP,
        "providers: {absent: {source: acme/absent, version: 1.0.0}}",
    );
    repo.yiac("validate").exits(0).says("were not checked");
    repo.yiac("plan")
        .exits(1)
        .says("Check the provider's `source`");
}

#[test]
fn a_stored_schema_that_was_cut_short_is_read_again() {
    let mut repo = app("resource.random_uuid: {a: {}}");
    repo.set("YIAC_CACHE_DIR", repo.beside("store"));
    repo.yiac("validate").exits(0);
    let stored = yiac_test::files(&repo.beside("store/schemas")).remove(0);
    let first_line = repo
        .read(&stored)
        .split_inclusive('\n')
        .next()
        .unwrap()
        .to_owned();
    std::fs::remove_file(&stored).unwrap();
    std::fs::write(&stored, first_line).unwrap();
    repo.yiac("validate").exits(0);
    assert!(repo.read(&stored).contains("resource.random_uuid "));
}
