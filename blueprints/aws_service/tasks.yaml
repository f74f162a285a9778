aws_security_group:
  tasks:
    name: !sub "${name}-tasks"
    vpc_name: !sub "${network}:main"
    ingress:
      balancer: {port: !var port, security_group_name: balancer}
    egress:
      database: {port: 5432, security_group_name: database}
      https: {port: 443, cidr_block: !var egress_cidr}

aws_ecs_cluster:
  main: {name: !var name}

aws_ecs_service:
  main:
    name: !var name
    cluster_name: main
    subnet_names: !sub "${network}:app[*]"
    security_group_names: [tasks]
    load_balancer: {lb_name: main}
    image: !var image
    port: !var port
    cpu: !var cpu
    memory: !var memory
    min_tasks: !var min_tasks
    max_tasks: !var max_tasks
    secrets: !var secrets
    environment: !fn
      merge:
        - DATABASE_HOST: !ref aws_db_instance.main.address
          DATABASE_PORT: "5432"
          DATABASE_NAME: app
          DATABASE_LOGIN_ARN: !ref aws_db_instance.main.password_secret_arn
        - !var environment
    inline_policies: !fn
      merge:
        - !var policies
        - database-login: !json
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !ref aws_db_instance.main.password_secret_arn

outputs:
  task_role_arn: !ref aws_ecs_service.main.task_role_arn
