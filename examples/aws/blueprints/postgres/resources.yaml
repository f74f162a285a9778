aws_security_group:
  database:
    name: !sub "${prefix}-database"
    vpc_name: main
    ingress:
      clients: {port: 5432, security_group_name: database-clients}
  # Whatever is in this group may connect.
  database-clients:
    name: !sub "${prefix}-database-clients"
    vpc_name: main
    egress:
      postgres: {port: 5432, cidr_block: !ref network:aws_vpc.main.cidr_block}

resource.random_password:
  admin: {length: 32, special: false}

resource.aws_db_subnet_group:
  main: {name: !var prefix, subnet_ids: !ref network:output.data_subnet_ids}

resource.aws_db_instance:
  main:
    identifier: !var prefix
    engine: postgres
    engine_version: "17"
    instance_class: !var instance_class
    multi_az: !var multi_az
    allocated_storage: 20
    storage_encrypted: true
    backup_retention_period: !var backup_days
    final_snapshot_identifier: !sub "${prefix}-final"
    db_name: shop
    username: shop
    password: !ref resource.random_password.admin.result
    db_subnet_group_name: !ref resource.aws_db_subnet_group.main.name
    vpc_security_group_ids: [!ref aws_security_group.database.id]

resource.aws_secretsmanager_secret:
  password: {name: !sub "${prefix}/database-password"}

# To refresh this, the plan role needs secretsmanager:GetSecretValue on the secret.
resource.aws_secretsmanager_secret_version:
  password:
    secret_id: !ref resource.aws_secretsmanager_secret.password.id
    secret_string: !ref resource.random_password.admin.result

outputs:
  host: !ref resource.aws_db_instance.main.address
  identifier: !ref resource.aws_db_instance.main.identifier
  password_arn: !ref resource.aws_secretsmanager_secret.password.arn
