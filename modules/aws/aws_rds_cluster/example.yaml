aws_rds_cluster:
  - name: reports
    engine: aurora-postgresql
    engine_version: "17"
    serverless: {max_capacity: 8}
    subnet_names: [app, app-b]
    security_group_names: [database]
