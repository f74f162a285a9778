data.aws_ami:
  linux:
    owners: [amazon]
    most_recent: true
    filter: {name: name, values: ["al2023-ami-2023.*-x86_64"]}
aws_instance:
  tools:
    ami: !ref data.aws_ami.linux.id
    instance_type: t3.small
    disk_size: 20
    subnet_name: app
    security_group_names: [web]
    instance_profile_name: app
    lifecycle: {ignore_changes: [ami]}
