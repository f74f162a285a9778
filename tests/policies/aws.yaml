# See settings.yaml. A reference to a new resource's ID stands for any value that is unknown until apply.
resource.aws_vpc:
  naming-quiet-name-tag: {cidr_block: 10.0.0.0/16, tags: {Name: vpc-main}}
  naming-fires-name-tag: {cidr_block: 10.0.0.0/16, tags: {Name: my-vpc-main}}
  naming-fires-no-name-tag: {cidr_block: 10.0.0.0/16}
  required_tags-quiet-set: {cidr_block: 10.0.0.0/16, tags: {owner: shop}}
  required_tags-fires-absent: {cidr_block: 10.0.0.0/16}
  required_tags-unchecked-value:
    cidr_block: 10.0.0.0/16
    tags: {owner: !ref resource.aws_vpc.naming-quiet-name-tag.id}
  allowed_regions-quiet-provider: {cidr_block: 10.0.0.0/16}
  allowed_regions-fires-region: {cidr_block: 10.0.0.0/16, region: us-east-1}

resource.aws_subnet:
  allowed_regions-quiet-zone: {vpc_id: vpc-1, cidr_block: 10.0.1.0/24, availability_zone: eu-west-1b}
  allowed_regions-quiet-no-zone: {vpc_id: vpc-1, cidr_block: 10.0.1.0/24}
  allowed_regions-fires-zone: {vpc_id: vpc-1, cidr_block: 10.0.1.0/24, availability_zone: eu-west-2a}

resource.aws_secretsmanager_secret:
  allowed_regions-fires-replica: {replica: [{region: us-west-2}]}
  allowed_regions-unchecked-replica: {replica: [{region: !ref resource.aws_vpc.naming-quiet-name-tag.id}]}
  iam_wildcards-quiet-no-policy: {name: plain}

resource.aws_security_group:
  network_security-quiet-no-rules: {name: a}
  network_security-fires-inline:
    ingress:
      - &rule
        description: ""
        protocol: tcp
        from_port: 443
        to_port: 443
        cidr_blocks: [0.0.0.0/0]
        ipv6_cidr_blocks: []
        prefix_list_ids: []
        security_groups: []
        self: false
      - {<<: *rule, from_port: 22, to_port: 22}
  network_security-fires-inline-all: {ingress: [{<<: *rule, protocol: "-1", from_port: 0, to_port: 0}]}
  network_security-quiet-https: {ingress: [*rule]}
  network_security-quiet-egress: {egress: [{<<: *rule, protocol: "-1", from_port: 0, to_port: 0}]}
  network_security-quiet-from-group:
    ingress:
      - <<: *rule
        from_port: 5432
        to_port: 5432
        cidr_blocks: []
        security_groups: [!ref resource.aws_security_group.network_security-quiet-no-rules.id]
  network_security-unchecked-inline:
    ingress:
      - {<<: *rule, from_port: 22, to_port: 22, cidr_blocks: [!ref resource.aws_vpc.naming-quiet-name-tag.id]}
  network_security-unchecked-whole-list:
    ingress: !ref resource.aws_security_group.network_security-quiet-no-rules.ingress

resource.aws_security_group_rule:
  network_security-fires-halves:
    &old {security_group_id: sg-1, type: ingress, protocol: "6", from_port: 3000, to_port: 4000, cidr_blocks: [0.0.0.0/1, 128.0.0.0/1]}
  network_security-quiet-outbound: {<<: *old, type: egress}
  network_security-quiet-private: {<<: *old, cidr_blocks: [10.0.0.0/8]}
  network_security-quiet-icmp: {<<: *old, protocol: icmp, from_port: -1, to_port: -1}

resource.aws_vpc_security_group_ingress_rule:
  network_security-fires-ipv6: {security_group_id: sg-1, ip_protocol: tcp, from_port: 5432, to_port: 5432, cidr_ipv6: "::/0"}
  network_security-fires-no-ports: {security_group_id: sg-1, ip_protocol: "-1", cidr_ipv4: 0.0.0.0/0}
  network_security-unchecked-source:
    &new {security_group_id: sg-1, ip_protocol: tcp, from_port: 22, to_port: 22, cidr_ipv4: !ref resource.aws_vpc.naming-quiet-name-tag.id}
  network_security-quiet-unknown-source-on-https: {<<: *new, from_port: 443, to_port: 443}

resource.aws_instance:
  allowed_vm_skus-quiet-listed: &vm {ami: ami-1, instance_type: t3.micro}
  allowed_vm_skus-quiet-family: {<<: *vm, instance_type: m7g.large}
  allowed_vm_skus-fires-instance: {<<: *vm, instance_type: p5.48xlarge}
  allowed_vm_skus-unchecked-instance: {<<: *vm, instance_type: !ref resource.aws_vpc.naming-quiet-name-tag.id}
  storage_encryption-fires-no-root-block: *vm
  storage_encryption-quiet-root: {<<: *vm, root_block_device: {encrypted: true}}
  storage_encryption-fires-second-disk:
    <<: *vm
    root_block_device: {encrypted: true}
    ebs_block_device: [{device_name: /dev/sdb, encrypted: true}, {device_name: /dev/sdc}]

resource.aws_launch_template:
  allowed_vm_skus-fires-template: {instance_type: t3.large}
  allowed_vm_skus-quiet-no-size: {image_id: ami-1}
  allowed_vm_skus-unchecked-requirements: {instance_requirements: {memory_mib: {min: 1024}, vcpu_count: {min: 1}}}
  storage_encryption-quiet-template: {block_device_mappings: [{device_name: /dev/sda1, ebs: {encrypted: true}}]}
  storage_encryption-fires-template: {block_device_mappings: [{device_name: /dev/sda1, ebs: {volume_size: 20}}]}

resource.aws_eks_node_group:
  allowed_vm_skus-fires-default-size: &nodes
    cluster_name: main
    node_role_arn: arn:aws:iam::123456789012:role/nodes
    subnet_ids: [subnet-1]
    scaling_config: {desired_size: 1, min_size: 1, max_size: 1}
  allowed_vm_skus-fires-one-of-two: {<<: *nodes, instance_types: [t3.micro, c5.metal]}
  allowed_vm_skus-quiet-from-template: {<<: *nodes, launch_template: {name: nodes, version: "1"}}

resource.aws_ebs_volume:
  storage_encryption-fires-left-out: &disk {availability_zone: eu-west-1a, size: 1}
  storage_encryption-fires-off: {<<: *disk, encrypted: false}
  storage_encryption-quiet-on: {<<: *disk, encrypted: true}
  storage_encryption-unchecked-snapshot: {<<: *disk, snapshot_id: snap-1}
  storage_encryption-unchecked-switch: {<<: *disk, encrypted: !ref resource.aws_ebs_volume.storage_encryption-fires-left-out.encrypted}

resource.aws_db_instance:
  storage_encryption-fires-database: &db {engine: postgres, instance_class: db.t3.micro, allocated_storage: 20}
  storage_encryption-quiet-database: {<<: *db, storage_encrypted: true}
  public_access-fires-database: {<<: *db, publicly_accessible: true}
  public_access-quiet-database: *db

resource.aws_rds_cluster_instance:
  public_access-quiet-left-out: {cluster_identifier: main, engine: aurora-postgresql, instance_class: db.t3.medium}

resource.aws_redshift_cluster:
  storage_encryption-quiet-safe-default: {cluster_identifier: main, node_type: ra3.large}

resource.aws_sqs_queue:
  storage_encryption-quiet-queue: {name: a}
  storage_encryption-fires-queue: {name: b, sqs_managed_sse_enabled: false}
  stateful-quiet-create: {name: c}

resource.aws_s3_bucket:
  naming-quiet-bucket: {bucket: acme-logs}
  naming-fires-bucket: {bucket: logs}
  naming-fires-made-up: {}
  naming-unchecked-prefix: {bucket_prefix: acme-}
  public_access-quiet-bucket: {bucket: acme-private}

resource.aws_s3_bucket_acl:
  public_access-fires-acl: {bucket: acme-logs, acl: public-read}
  public_access-quiet-acl: {bucket: acme-logs, acl: private}
  public_access-fires-grant:
    bucket: acme-logs
    access_control_policy:
      owner: {id: abc}
      grant: [{permission: READ, grantee: {type: Group, uri: "http://acs.amazonaws.com/groups/global/AllUsers"}}]

resource.aws_s3_bucket_public_access_block:
  public_access-quiet-blocked:
    {bucket: acme-logs, block_public_acls: true, block_public_policy: true, ignore_public_acls: true, restrict_public_buckets: true}
  public_access-fires-half-blocked: {bucket: acme-logs, block_public_acls: true}

resource.aws_s3_bucket_policy:
  public_access-fires-policy:
    bucket: acme-logs
    policy: !json {Statement: [{Effect: Allow, Principal: "*", Action: "s3:GetObject", Resource: "arn:aws:s3:::acme-logs/*"}]}
  public_access-quiet-deny:
    bucket: acme-logs
    policy: !json {Statement: [{Effect: Deny, Principal: "*", Action: "s3:*", Resource: "arn:aws:s3:::acme-logs/*"}]}
  public_access-unchecked-policy:
    bucket: acme-logs
    policy: !json {Statement: [{Effect: Allow, Principal: "*", Resource: !ref resource.aws_s3_bucket.naming-quiet-bucket.arn}]}

resource.aws_iam_policy:
  iam_wildcards-fires-everything:
    policy: !json {Version: "2012-10-17", Statement: {Effect: Allow, Action: "*", Resource: ["*"]}}
  iam_wildcards-quiet-one-action:
    policy: !json {Version: "2012-10-17", Statement: [{Effect: Allow, Action: "secretsmanager:ListSecrets", Resource: "*"}]}
  iam_wildcards-unchecked-document:
    policy: !json {Statement: [{Effect: Allow, Action: "*", Resource: !ref resource.aws_s3_bucket.naming-quiet-bucket.arn}]}
  iam_wildcards-fires-administrator:
    policy: !json {Statement: [{Effect: Allow, Action: ["s3:GetObject", "IAM:Put*"], Resource: "arn:aws:iam::*:role/*"}]}
  iam_wildcards-quiet-confined:
    policy: !json
      Statement: [{Effect: Allow, Action: "iam:*", Resource: "*", Condition: {StringEquals: {"iam:PermissionsBoundary": cap}}}]
  iam_wildcards-quiet-boundary: {policy: &all !json {Statement: [{Effect: Allow, Action: "*", Resource: "*"}]}}
  iam_wildcards-quiet-boundary-by-arn: {name: spelt-out, policy: *all}
  iam_wildcards-fires-attached-boundary: {policy: *all}

resource.aws_iam_user:
  iam_wildcards-quiet-bounded: {name: a, permissions_boundary: !ref resource.aws_iam_policy.iam_wildcards-quiet-boundary.arn}
  iam_wildcards-quiet-bounded-by-arn: {name: b, permissions_boundary: "arn:aws:iam::123456789012:policy/spelt-out"}
  iam_wildcards-quiet-both: {name: c, permissions_boundary: &both !ref resource.aws_iam_policy.iam_wildcards-fires-attached-boundary.arn}

resource.aws_iam_user_policy_attachment:
  iam_wildcards-quiet-attachment: {user: c, policy_arn: *both}

resource.aws_organizations_policy:
  iam_wildcards-quiet-service-control: {name: all, content: *all}

resource.aws_iam_role:
  iam_wildcards-fires-trust:
    assume_role_policy: !json {Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {AWS: "*"}}]}
  iam_wildcards-quiet-organization:
    assume_role_policy: !json
      Statement:
        - {Effect: Allow, Action: "sts:AssumeRole", Principal: {AWS: "*"}, Condition: {StringEquals: {"aws:PrincipalOrgID": o-abc}}}
  iam_wildcards-quiet-one-bucket:
    assume_role_policy: !json
      Statement:
        - {Effect: Allow, Action: "sts:AssumeRole", Principal: "*", Condition: {ArnLike: {"aws:SourceArn": "arn:aws:s3:*:*:acme-logs"}}}
  iam_wildcards-fires-inline:
    assume_role_policy: !json {Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ec2.amazonaws.com}}]}
    inline_policy: [{name: all, policy: !json {Statement: [{Effect: Allow, Action: ["*"], Resource: "*"}]}}]

resource.aws_kms_key:
  iam_wildcards-quiet-default-policy: {description: plain}

resource.aws_lambda_function_url:
  public_access-fires-url: {function_name: web, authorization_type: NONE}
  public_access-quiet-url: {function_name: web, authorization_type: AWS_IAM}

resource.aws_lambda_permission:
  iam_wildcards-fires-any-caller: &caller {function_name: web, action: "lambda:InvokeFunction", principal: "*"}
  iam_wildcards-quiet-organisation: {<<: *caller, principal_org_id: o-a1b2c3d4e5}
