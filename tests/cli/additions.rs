//! What is attached to a catalog entry by hand is drift, and what another entry or stack attaches is not.

use serde_json::json;

use crate::local_aws::{CONFIG, by_hand, on_aws};
use crate::{APP, app, client_secret, guid, subscriptions};

const ENTRIES: &str = "
aws_vpc: {main: {cidr_block: 10.9.0.0/16}}
aws_internet_gateway: {out: {vpc_name: main}}
aws_route_table: {public: {vpc_name: main, routes: {out: {destination_cidr_block: 0.0.0.0/0, gateway_name: out}}}}
aws_security_group:
  db:
    vpc_name: main
    ingress: {pg: {port: 5432, cidr_block: 10.9.0.0/16}, peers: {port: 7000, self: true}}
    egress: {vpc: {protocol: all, cidr_block: 10.9.0.0/16}}
aws_iam_role: {task: {trusted_services: [ec2.amazonaws.com], aws_managed_policies: [AmazonS3ReadOnlyAccess]}}
aws_s3_bucket: {files: {}}";

const ANOTHER_STACKS: &str = "
resource.aws_security_group_rule:
  admin:
    {type: ingress, protocol: tcp, from_port: 5432, to_port: 5432, cidr_blocks: [10.7.0.0/16],
     security_group_id: !ref 'app:aws_security_group.db.id'}
resource.aws_iam_role_policy_attachment:
  queue: {role: !ref 'app:aws_iam_role.task.name', policy_arn: 'arn:aws:iam::aws:policy/AmazonSQSReadOnlyAccess'}";

const ADDITIONS: &str = "
named = lambda name: [{'Name': 'tag:Name', 'Values': [name]}]
group = ec2.describe_security_groups(Filters=named('db'))['SecurityGroups'][0]['GroupId']
ec2.authorize_security_group_ingress(GroupId=group, IpProtocol='tcp', FromPort=5432, ToPort=5432, CidrIp='0.0.0.0/0')
table = ec2.describe_route_tables(Filters=named('public'))['RouteTables'][0]['RouteTableId']
gateway = ec2.describe_internet_gateways(Filters=named('out'))['InternetGateways'][0]['InternetGatewayId']
ec2.create_route(RouteTableId=table, DestinationCidrBlock='192.0.2.0/24', GatewayId=gateway)
iam.attach_role_policy(RoleName='task', PolicyArn='arn:aws:iam::aws:policy/AdministratorAccess')
grant = {'Version': '2012-10-17', 'Statement': [{'Effect': 'Allow', 'Action': 's3:*', 'Resource': '*'}]}
iam.put_role_policy(RoleName='task', PolicyName='shortcut', PolicyDocument=json.dumps(grant))
s3.put_bucket_website(Bucket='files', WebsiteConfiguration={'IndexDocument': {'Suffix': 'index.html'}})";

#[test]
fn additions_are_reported_even_after_an_apply_which_leaves_them() {
    let (repo, _aws) = on_aws();
    repo.stack(APP, ENTRIES)
        .stack("lab/dev/other", ANOTHER_STACKS)
        .yiac("apply --yes")
        .exits(0);
    by_hand(&repo, ADDITIONS);
    // This apply saves a state that lists the additions.
    repo.stack(
        APP,
        &format!("{ENTRIES}\nresource.terraform_data: {{more: {{}}}}"),
    );
    repo.yiac(&format!("apply --yes {APP}"))
        .exits(0)
        .says("Apply: 1 created");

    let scan = repo.yiac("drift --dry-run --format json").exits(4);
    let additions = scan.stack(APP)["additions"].as_array().unwrap().clone();
    let found: Vec<_> = additions
        .iter()
        .map(|it| [&it["label"], &it["what"]].map(|it| it.as_str().unwrap()))
        .collect();
    assert_eq!(
        found,
        [
            [
                "aws_iam_role.task",
                "managed_policy_arns arn:aws:iam::aws:policy/AdministratorAccess"
            ],
            ["aws_iam_role.task", "inline_policy shortcut"],
            ["aws_route_table.public", "route 192.0.2.0/24"],
            ["aws_s3_bucket.files", "website"],
            ["aws_security_group.db", "ingress tcp 5432 from 0.0.0.0/0"],
        ]
    );
    let issue = scan.json()["messages"][0]["body"]["body"].to_string();
    for text in [
        "1 stack drifted; 1 stack clean",
        "no apply removes it",
        "ingress tcp 5432 from 0.0.0.0/0",
    ] {
        assert!(issue.contains(text), "{issue}");
    }

    // A scan of one stack reads the others' states.
    let rule = "{resource: aws_iam_role.task, attributes: [inline_policy], reason: on call, expires: 2999-01-01}";
    repo.write(
        "config.yaml",
        format!("{CONFIG}drift: {{ignore: [{rule}]}}"),
    );
    let outcome = repo
        .yiac(&format!("drift {APP}"))
        .exits(4)
        .says("drifted, 4 added outside the code");
    let outcome = outcome
        .says("AdministratorAccess")
        .says("Drift in `aws_iam_role.task` is ignored until");
    outcome
        .never_says("shortcut")
        .never_says("10.7.0.0")
        .never_says("AmazonSQS");
}

#[test]
fn an_imported_azure_route_table_brings_its_declared_route_and_the_other_is_an_addition() {
    let table = format!(
        "/subscriptions/{}/resourceGroups/main/providers/Microsoft.Network/routeTables/app",
        guid("a")
    );
    let mut repo = app(&format!(
        "azurerm_route_table:
  app:
    resource_group: {{name: main, location: westeurope}}
    routes: {{known: {{address_prefix: 10.0.0.0/8, next_hop_type: None}}}}
    import_id: {table}"
    ));
    let azure = repo.azure();
    repo.settings("lab/dev", &subscriptions(&[("dev", "a")]))
        .write(".env", client_secret());
    let kind = "Microsoft.Network/routeTables";
    let route = |name: &str, prefix: &str| {
        let properties = json!({"addressPrefix": prefix, "nextHopType": "None"});
        json!({"id": format!("{table}/routes/{name}"), "name": name, "type": format!("{kind}/routes"), "properties": properties})
    };
    let properties = json!({"disableBgpRoutePropagation": false});
    let own = json!({"id": table, "name": "app", "type": kind, "location": "westeurope", "properties": properties});
    azure.seed(
        json!({"resources": [own, route("known", "10.0.0.0/8"), route("stray", "0.0.0.0/0")]}),
    );
    repo.yiac("apply --yes").exits(0).says("Apply: 2 imported");
    repo.yiac("drift")
        .exits(4)
        .says("added to azurerm_route_table.app: route stray")
        .never_says("route known");
}
