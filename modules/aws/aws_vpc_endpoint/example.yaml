aws_vpc_endpoint:
  s3: {vpc_name: main, route_table_names: [private]}
  secretsmanager:
    vpc_name: main
    subnet_names: [app, app-b]
    security_group_names: [web]
