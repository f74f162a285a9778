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

aws_db_instance:
  main:
    name: !var prefix
    engine: postgres
    engine_version: "17"
    instance_class: !var instance_class
    multi_az: !var multi_az
    backup_retention_days: !var backup_days
    db_name: shop
    subnet_names: data[*]
    security_group_names: [database]

outputs:
  host: !ref aws_db_instance.main.address
  identifier: !ref aws_db_instance.main.identifier
  login_arn: !ref aws_db_instance.main.password_secret_arn
