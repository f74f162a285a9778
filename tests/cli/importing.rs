//! `yiac import` writes the entries for what exists, and proves them by a plan.

use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox, project};

use crate::local_aws::{by_hand, on_aws};
use crate::{APP, ENGINES, app};

const IMPORTED: &str = "environments/lab/dev/app/imported.yaml";

/// The file's text, with each of moto's random IDs cut down to its kind.
fn without_ids(yaml: &str) -> String {
    let is_random = |word: &str| {
        word.len() >= 8 && word.chars().all(|c| c.is_ascii_hexdigit()) && word != "123456789012"
    };
    let words = yaml.split_inclusive(|c: char| !c.is_ascii_alphanumeric());
    let masked = words.map(|word| {
        let bare = word.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        if is_random(bare) {
            word.replace(bare, "ID")
        } else {
            word.to_owned()
        }
    });
    masked.collect()
}

#[test]
fn thirty_objects_made_with_the_sdk_become_a_stack_whose_plan_holds_only_imports() {
    let (repo, aws) = on_aws();
    let script = project().join("tests/cli/importing.py");
    let objects = Outcome::of(repo.command("python").arg(script))
        .exits(0)
        .stdout;
    assert_eq!(objects.lines().count(), 30);
    let made = aws.all("requests").len();
    repo.yiac(&format!("import {APP} {objects}"))
        .says("The plan holds only imports.")
        .says("set the secret TOKEN_VALUE to `value` of `resource.aws_ssm_parameter.token`")
        .says("the module `aws_s3_bucket` would create")
        .never_says("would replace")
        .never_says("Hidden-Pa55word");
    let writes = aws
        .all("requests")
        .split_off(made)
        .into_iter()
        .filter(|it| it["write"] == true);
    assert_eq!(Vec::from_iter(writes), [] as [Value; 0]);
    let yaml = repo.read(IMPORTED);
    insta::assert_snapshot!(without_ids(&yaml));
}

fn resource(address: &str, key: Value, attributes: Value) -> Value {
    let (kind, name) = address.split_once('.').unwrap();
    let mut instance = json!({ "attributes": attributes });
    if !key.is_null() {
        instance["index_key"] = key;
    }
    json!({ "mode": "managed", "type": kind, "name": name, "instances": [instance] })
}

fn state(resources: impl IntoIterator<Item = Value>) -> String {
    let outputs = json!({ "key": { "value": "Xk29-of-an-output", "sensitive": true } });
    json!({ "version": 4, "outputs": outputs, "resources": Value::from_iter(resources) })
        .to_string()
}

const NETWORK: &str = "
named = lambda kind, name: {'TagSpecifications': [{'ResourceType': kind, 'Tags': [{'Key': 'Name', 'Value': name}]}]}
vpc = ec2.create_vpc(CidrBlock='10.0.0.0/16')['Vpc']['VpcId']
subnet = ec2.create_subnet(VpcId=vpc, CidrBlock='10.0.1.0/24', AvailabilityZone='eu-west-1a', **named('subnet', 'app'))['Subnet']['SubnetId']
table = ec2.create_route_table(VpcId=vpc, **named('route-table', 'private'))['RouteTable']['RouteTableId']
link = ec2.associate_route_table(RouteTableId=table, SubnetId=subnet)['AssociationId']
tags = lambda **all: [{'Key': key, 'Value': value} for key, value in all.items()]
copies = tags(generated='is Xk29-made/up', in_url='Xk29-made%2Fup', in_base64='cnVuIFhrMjktbWFkZS91cAo=', output='Xk29-of-an-output')
iam.create_user(UserName='robot', Tags=copies + tags(marked='Xk29', in_document='{\"password\": 29292929}', plain='prod'))
iam.create_user(UserName='keyed', Tags=[{'Key': 'Xk29-made/up', 'Value': ''}])
login = boto3.client('secretsmanager', 'eu-west-1').create_secret(Name='login')['ARN']
print(vpc, subnet, table, link, login)";

#[test]
fn a_folder_with_a_state_for_each_type_becomes_one_stack() {
    let (repo, _aws) = on_aws();
    let ids = by_hand(&repo, NETWORK);
    let [vpc, subnet, table, link, login] = Vec::from_iter(ids.split(' '))[..] else {
        panic!("{ids}");
    };
    let association = json!({ "id": link, "subnet_id": subnet, "route_table_id": table });
    let mut robot = resource("aws_iam_user.robot", Value::Null, json!({ "id": "robot" }));
    robot["instances"][0]["sensitive_attributes"] = json!([[
        { "type": "get_attr", "value": "tags" },
        { "type": "index", "value": { "type": "string", "value": "marked" } },
    ]]);
    let units = [
        (
            "vpc",
            vec![resource(
                "aws_vpc.this",
                "main".into(),
                json!({ "id": vpc }),
            )],
        ),
        (
            "subnet",
            vec![resource(
                "aws_subnet.this",
                "app".into(),
                json!({ "id": subnet }),
            )],
        ),
        (
            "route_table",
            vec![
                resource(
                    "aws_route_table.private",
                    Value::Null,
                    json!({ "id": table }),
                ),
                resource("aws_route_table_association.this", 0.into(), association),
            ],
        ),
        (
            "user",
            vec![
                robot,
                resource("aws_iam_user.keyed", Value::Null, json!({ "id": "keyed" })),
                resource(
                    "aws_secretsmanager_secret.login",
                    Value::Null,
                    json!({ "id": login }),
                ),
                resource("aws_iam_user.gone", Value::Null, json!({ "id": "gone" })),
                resource(
                    "random_password.robot",
                    Value::Null,
                    json!({ "id": "none", "result": "Xk29-made/up" }),
                ),
            ],
        ),
    ];
    for (unit, resources) in units {
        repo.write(
            &format!("../old/{unit}/terraform.tfstate"),
            format!("\u{feff}{}\r\n", state(resources)),
        );
    }
    repo.write(
        "../old/vpc/.terraform/terraform.tfstate",
        r#"{"version": 3, "backend": {}}"#,
    );
    let elsewhere = resource("aws_vpc.elsewhere", Value::Null, json!({ "id": "vpc-0" }));
    repo.write(
        "../old/vpc/terraform.tfstate.d/prod/terraform.tfstate",
        state([elsewhere]),
    );
    repo.yiac(&format!("import {APP} --from-state ../old --verbose"))
        .exits(0)
        .says("left out aws_iam_user.keyed of ../old/user/terraform.tfstate: one of its keys or numbers holds a secret")
        .says("aws_route_table.private (2 resources)")
        .says("left out aws_iam_user.gone of ../old/user/terraform.tfstate: the cloud has no")
        .says("left out random_password.robot of ../old/user/terraform.tfstate: it exists only in its state")
        .says("Left out: 3 objects.")
        .never_says("Xk29");
    let yaml = repo.read(IMPORTED).replace(login, "ARN");
    insta::assert_snapshot!(without_ids(&yaml));
}

const DIE: &str = r#"
variable "sides" { type = number }
variable "from_zero" {
  type    = bool
  default = false
}
resource "random_integer" "this" {
  min = var.from_zero ? 0 : 1
  max = var.sides
}
"#;

#[test]
fn a_consumers_module_is_fitted_from_its_code_and_no_entry_is_overwritten() {
    for engine in ENGINES {
        let repo = app("resource.terraform_data: {kept: {}}");
        repo.write(
            "config.yaml",
            format!("backend: {{type: local, key: lab}}\nengine: {engine}"),
        );
        repo.write("modules/die/main.tf", DIE);
        let earlier = "# Ours.\r\ndie:\r\n  first: {sides: 4} # small";
        repo.write(IMPORTED, earlier);
        repo.yiac(&format!("import {APP} die.second 3,0,20 die.odd 7,5,9"))
            .exits(0)
            .says("the module `die` would replace `random_integer`, for its `min`")
            .says("The plan holds more than imports: 2 to create.");
        let added = "  second: {from_zero: true, sides: 20, import_id: \"3,0,20\"}\r\n\r\n\
            resource.random_integer:\r\n  odd: {max: 9, min: 5, import_id: \"7,5,9\"}\r\n";
        assert_eq!(repo.read(IMPORTED), format!("{earlier}\r\n{added}"));
        repo.yiac(&format!("import {APP} die.first 2,1,6"))
            .exits(2)
            .says("has an entry `die.first` already");
    }
}

#[test]
fn an_import_that_fails_or_only_tries_writes_nothing() {
    let repo = Sandbox::local();
    repo.stack(
        "lab/dev/other",
        "resource.random_integer: {mine: {min: 1, max: 9, import_id: '4,1,9'}}",
    );
    repo.yiac("apply --yes").exits(0);
    repo.write("plan.json", r#"{"format_version": "1.2"}"#);
    repo.write("unpulled.tfstate", "");
    repo.write("old.tfstate", r#"{"version": 3, "modules": []}"#);
    for (arguments, code, expected) in [
        (
            "lab/dev/app random_integer.a 5,1,9 --dry-run",
            0,
            "a: {max: 9, min: 1, import_id: \"5,1,9\"}",
        ),
        (
            "lab/dev/app random_integer.a 5,1,9 random_integer.b nonsense",
            1,
            "cannot import `random_integer.b`",
        ),
        (
            "lab/dev/app random_integer.a 4,1,9",
            1,
            "`other:resource.random_integer.mine` has this object already",
        ),
        (
            "lab/dev/app random_intger.a 5,1,9",
            1,
            "`random_intger` is neither a module nor a type",
        ),
        (
            "lab/dev/app random_password.a Xk29-made-up",
            1,
            "its ID holds a secret",
        ),
        ("lab/dev/app random_integer.a", 2, "has no ID after it"),
        (
            "lab/dev/app random_integer 5",
            2,
            "is not the type and name of an entry",
        ),
        (
            "lab/dve/app random_integer.a 5,1,9",
            2,
            "did you mean `lab/dev`?",
        ),
        ("lab/dev/app --from-state unpulled.tfstate", 2, "is empty"),
        ("app random_integer.a 5,1,9", 2, "is not the ID of a stack"),
        (
            "lab/dev/app --from-state plan.json",
            2,
            "plan.json is not a state",
        ),
        (
            "lab/dev/app --from-state old.tfstate",
            2,
            "is a state of format 3",
        ),
        (
            "lab/dev/app --from-state environments",
            2,
            "holds no *.tfstate file",
        ),
    ] {
        repo.yiac(&format!("import {arguments}"))
            .exits(code)
            .says(expected);
        assert!(!repo.exists("environments/lab/dev/app"), "{arguments}");
    }
}
