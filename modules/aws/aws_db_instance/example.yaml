aws_db_instance:
  - name: orders
    engine: postgres
    engine_version: "17"
    db_name: orders
    subnet_names: [app, app-b]
    security_group_names: [database]
