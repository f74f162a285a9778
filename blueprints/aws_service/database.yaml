aws_security_group:
  database:
    name: !sub "${name}-database"
    vpc_name: !sub "${network}:main"
    ingress:
      tasks: {port: 5432, security_group_name: tasks}

aws_db_instance:
  main:
    name: !var name
    engine: postgres
    engine_version: !var database.engine_version
    instance_class: !var database.instance_class
    multi_az: !var database.multi_az
    backup_retention_days: !var database.backup_days
    deletion_protection: !var database.deletion_protection
    db_name: app
    subnet_names: !sub "${network}:data[*]"
    security_group_names: [database]

outputs:
  database_host: !ref aws_db_instance.main.address
