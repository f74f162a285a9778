//! What YAML becomes.

use serde_json::{Value, json};
use yiac_test::Sandbox;

use crate::{APP, app};

fn render(repo: &Sandbox) -> Value {
    repo.yiac(&format!("render {APP}")).exits(0).json()
}

const NETWORK: &str = "\
aws_vpc:
  - name: main
    cidr_block: 10.0.0.0/16
aws_subnet:
  app:
    vpc_name: main
    cidr_block: 10.0.1.0/24
";

#[test]
fn addresses_outputs_and_state_keys_are_pinned() {
    let repo = app(&format!(
        "{NETWORK}resource.random_id:\n  2.a b: {{byte_length: 1}}\nlocal_file:\n  my_é__x_: {{content: a}}\n"
    ));
    repo.write(
        "config.yaml",
        "backend: {type: s3, key: infra, bucket: b, region: eu-west-1}",
    );
    repo.stack("lab/dev/web", r#"resource.terraform_data: {a: {input: [!ref 'app:resource.random_id["2.a b"].id', !ref 'app:resource.random_id["2.a b"].hex']}}"#);
    let root = render(&repo);
    let keys = |value: &Value| {
        value
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        keys(&root["module"]),
        "aws_subnet__app aws_vpc__main local_file__my__5f__c3__a9__5f_x__5f"
    );
    assert_eq!(keys(&root["resource"]["random_id"]), "__32__2ea__20b");
    let exported = "resource__2erandom_id__5b__222__2ea__20b__22__5d__2e";
    assert!(keys(&root["output"]).starts_with(&format!(
        "_secret__{exported}hex _value__{exported}id aws_subnet__app"
    )));
    let backend = json!({"bucket": "b", "key": "infra/lab/dev/app/terraform.tfstate", "region": "eu-west-1", "use_lockfile": true});
    assert_eq!(root["terraform"]["backend"]["s3"], backend);
}

#[test]
fn files_as_people_save_them_give_the_same_root() {
    let repo = app(NETWORK);
    let clean = render(&repo);
    let (vpc, subnet) = NETWORK.split_at(NETWORK.find("aws_subnet").unwrap());
    for variant in [
        format!("\u{feff}{NETWORK}"),
        NETWORK.replace('\n', "\r\n"),
        format!("# comment\n---\n{subnet}\n---\n---\n{vpc}aws_s3_bucket:\nforget: []\n...\n"),
        format!(
            "x-base: &base {{cidr_block: 10.0.0.0/16, name: other}}\naws_vpc: [{{<<: *base, name: main, tags: }}]\n{subnet}"
        ),
    ] {
        assert_eq!(render(repo.stack(APP, &variant)), clean, "{variant}");
    }
    repo.stack(APP, "")
        .write("environments/lab/dev/app/a.yml", subnet)
        .write("environments/lab/dev/app/B.YAML", vpc);
    assert_eq!(
        render(repo.settings("lab/dev", "\u{feff}# nothing\r\ncommon_tags:\r\n")),
        clean
    );
}

#[test]
fn scalars_keep_their_text() {
    let repo = app("\
resource.terraform_data:
  a: {input: [012345678901, 1.10, NO, 1e3, 0x1F, 1_000, 99999999999999999999, 1.5, 7, '7', true, ~, '${aws:username} %{x}']}
aws_security_group:
  a: {vpc_id: 010, description: true, ingress: {web: {port: '443', self: True}}}
");
    let root = render(&repo);
    let raw = json!([
        "012345678901",
        "1.10",
        "NO",
        "1e3",
        "0x1F",
        "1_000",
        "99999999999999999999",
        1.5,
        7,
        "7",
        true,
        null,
        "$${aws:username} %%{x}"
    ]);
    assert_eq!(root["resource"]["terraform_data"]["a"]["input"], raw);
    let typed = &root["module"]["aws_security_group__a"];
    assert_eq!(
        (&typed["vpc_id"], &typed["description"]),
        (&json!("010"), &json!("true"))
    );
    assert_eq!(
        typed["ingress"],
        json!({"web": {"port": 443, "self": true}})
    );
}

#[test]
fn names_resolve_at_any_depth_and_common_tags_lie_under_an_entrys_own() {
    let repo = app("\
aws_vpc:
  main: {name: in-the-cloud, cidr_block: 10.0.0.0/16, tags: {team: own}}
aws_security_group:
  a: {vpc_name: aws_vpc.main, ingress: {b: {port: 1, security_group_name: b}}}
  b: {vpc_name: 'app:main', ingress: {a: {port: 1, security_group_name: a}}}
");
    let modules =
        render(repo.settings("lab/dev", "common_tags: {team: common, cost: 007}"))["module"].take();
    assert_eq!(modules["aws_vpc__main"]["name"], "in-the-cloud");
    assert_eq!(
        modules["aws_vpc__main"]["tags"],
        json!({"team": "own", "cost": "007"})
    );
    assert_eq!(
        modules["aws_security_group__b"]["vpc_id"],
        "${module.aws_vpc__main.id}"
    );
    assert_eq!(
        modules["aws_security_group__a"]["ingress"]["b"]["security_group_id"],
        "${module.aws_security_group__b.id}"
    );
}

#[test]
fn a_consumers_module_comes_before_the_catalogs_and_may_take_lists_of_names() {
    let repo = app("aws_vpc: {a: {}, b: {peers: [{vpc_names: [a]}]}}");
    let code = "variable \"peers\" {\n  type = list(object({ vpc_ids = list(string) }))\n  default = []\n}\noutput \"id\" { value = 1 }\n";
    repo.write("modules/aws_vpc/main.tf", code);
    repo.write(
        "modules/aws_vpc/module.yaml",
        "references: {vpc_names: {module: [aws_vpc, other], output: id, input: vpc_ids}}",
    );
    let expected = json!({"peers": [{"vpc_ids": ["${module.aws_vpc__a.id}"]}], "source": "./consumer/modules/aws_vpc"});
    assert_eq!(render(&repo)["module"]["aws_vpc__b"], expected);
}

#[test]
fn a_document_holds_decimals_as_numbers_and_a_key_may_be_null() {
    let repo = app("\
resource.terraform_data:
  a: {input: !json {null: [1.0, 99.90, 1e3, '1.0', 01.5, 1.2.3, 012345678901, 0.12345678901234567891]}}");
    let encoded = r#"${jsonencode({"null" = [1.0, 99.9, 1000.0, "1.0", "01.5", "1.2.3", "012345678901", "0.12345678901234567891"]})}"#;
    assert_eq!(
        render(&repo)["resource"]["terraform_data"]["a"]["input"],
        encoded
    );
}
