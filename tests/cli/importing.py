"""Makes 30 objects of 11 types with the AWS SDK, and prints the arguments that import them."""

import json

import boto3  # type: ignore[import-untyped]

ec2, iam, s3, sqs, sns, tables, logs, ssm = (
    boto3.client(it, "eu-west-1")
    for it in ("ec2", "iam", "s3", "sqs", "sns", "dynamodb", "logs", "ssm")
)
AWKWARD = {
    "quotes": 'it\'s "so" \\ # not a comment',
    "template": "${aws_vpc.main.id} $${x} %{if y}",
    "zeros": "007",
    "version": "1.10",
    "tag": "!secret HOME",
    "lines": "one\n  two\n",
    "null": "~",
}


def found(entry: str, identifier: str) -> str:
    print(entry, identifier)
    return identifier


def named(kind: str, name: str) -> dict[str, object]:
    return {"TagSpecifications": [{"ResourceType": kind, "Tags": [{"Key": "Name", "Value": name}]}]}


def policy(**statement: object) -> str:
    return json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **statement}]})


for at, label in enumerate(["main", "lab"]):
    made = ec2.create_vpc(CidrBlock=f"10.{at}.0.0/16", **named("vpc", label))
    vpc = found(f"aws_vpc.{label}", made["Vpc"]["VpcId"])
    for number, zone in enumerate("ab"):
        made = ec2.create_subnet(
            VpcId=vpc,
            CidrBlock=f"10.{at}.{number}.0/24",
            AvailabilityZone=f"eu-west-1{zone}",
            **named("subnet", f"{label}-{zone}"),
        )
        found(f"aws_subnet.{label}-{zone}", made["Subnet"]["SubnetId"])
    made = ec2.create_internet_gateway(**named("internet-gateway", label))
    gateway = found(f"aws_internet_gateway.{label}", made["InternetGateway"]["InternetGatewayId"])
    ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc)
    made = ec2.create_route_table(VpcId=vpc, **named("route-table", label))
    table = found(f"aws_route_table.{label}", made["RouteTable"]["RouteTableId"])
    ec2.create_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0", GatewayId=gateway)
    made = ec2.create_security_group(GroupName=f"{label}-web", Description="Web", VpcId=vpc)
    group = found(f"aws_security_group.{label}-web", made["GroupId"])
    ec2.authorize_security_group_ingress(
        GroupId=group, IpProtocol="tcp", FromPort=443, ToPort=443, CidrIp="10.0.0.0/8"
    )

for label in ["assets", "logs", "backups"]:
    bucket = found(f"aws_s3_bucket.{label}", f"acme-{label}")
    s3.create_bucket(Bucket=bucket, CreateBucketConfiguration={"LocationConstraint": "eu-west-1"})
s3.put_bucket_versioning(Bucket="acme-backups", VersioningConfiguration={"Status": "Enabled"})
expiry = {"ID": "old", "Status": "Enabled", "Filter": {"Prefix": "tmp/"}, "Expiration": {"Days": 7}}
s3.put_bucket_lifecycle_configuration(
    Bucket="acme-logs", LifecycleConfiguration={"Rules": [expiry]}
)

for label, service in [("worker", "ec2"), ("task", "ecs-tasks"), ("job", "lambda")]:
    trust = policy(Principal={"Service": f"{service}.amazonaws.com"}, Action="sts:AssumeRole")
    iam.create_role(RoleName=found(f"aws_iam_role.{label}", label), AssumeRolePolicyDocument=trust)
grant = policy(Action="s3:GetObject", Resource="arn:aws:s3:::acme-assets/${aws:username}/*")
iam.put_role_policy(RoleName="worker", PolicyName="read", PolicyDocument=grant)
iam.attach_role_policy(RoleName="job", PolicyArn="arn:aws:iam::aws:policy/ReadOnlyAccess")

sqs.create_queue(QueueName="failed")
sqs.create_queue(QueueName="jobs", Attributes={"VisibilityTimeout": "90"})
sqs.create_queue(QueueName="odd", tags=AWKWARD)
for entry in ["aws_sqs_queue.failed", "aws_sqs_queue.jobs", "resource.aws_sqs_queue.odd"]:
    # The provider imports only a URL of AWS's own form, and moto gives another.
    found(entry, f"https://sqs.eu-west-1.amazonaws.com/123456789012/{entry.split('.')[-1]}")

for label in ["alerts", "orders"]:
    found(f"aws_sns_topic.{label}", sns.create_topic(Name=label)["TopicArn"])
    tables.create_table(
        TableName=found(f"aws_dynamodb_table.{label}", label),
        BillingMode="PAY_PER_REQUEST",
        KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
        AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
    )
    log_group = found(f"aws_cloudwatch_log_group.{label}", f"/shop/{label}")
    logs.create_log_group(logGroupName=log_group)
    logs.put_retention_policy(logGroupName=log_group, retentionInDays=14)
for label, kind, value in [
    ("token", "SecureString", "Hidden-Pa55word"),
    ("greeting", "String", "hello"),
    ("zip", "String", "01234"),
]:
    ssm.put_parameter(
        Name=found(f"aws_ssm_parameter.{label}", f"/shop/{label}"), Type=kind, Value=value
    )
