aws_security_group:
  tasks:
    name: !sub "${prefix}-tasks"
    vpc_name: main
    ingress:
      balancer: {port: !var port, security_group_name: balancer}
    egress:
      https: {port: 443, cidr_block: 0.0.0.0/0}

aws_iam_role:
  starter:
    name: !sub "${prefix}-starter"
    trusted_services: [ecs-tasks.amazonaws.com]
    aws_managed_policies: [service-role/AmazonECSTaskExecutionRolePolicy]
    inline_policies:
      password: !json
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: !ref database:output.password_arn}
  task:
    name: !sub "${prefix}-task"
    trusted_services: [ecs-tasks.amazonaws.com]
    inline_policies:
      jobs: !json
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sqs:SendMessage", Resource: !ref worker:resource.aws_sqs_queue.jobs.arn}

resource.aws_cloudwatch_log_group:
  tasks: {name: !sub "/ecs/${prefix}", retention_in_days: 30}

resource.aws_ecs_cluster:
  main: {name: !var prefix}

resource.aws_ecs_task_definition:
  main:
    family: !var prefix
    requires_compatibilities: [FARGATE]
    network_mode: awsvpc
    cpu: !var cpu
    memory: !var memory
    execution_role_arn: !ref aws_iam_role.starter.arn
    task_role_arn: !ref aws_iam_role.task.arn
    container_definitions: !json
      - name: web
        image: !var image
        portMappings: [{containerPort: !var port}]
        environment:
          - {name: DATABASE_HOST, value: !ref database:output.host}
          - {name: QUEUE_URL, value: !ref worker:output.queue_url}
        secrets:
          - {name: DATABASE_PASSWORD, valueFrom: !ref database:output.password_arn}
        logConfiguration:
          logDriver: awslogs
          options:
            awslogs-group: !ref resource.aws_cloudwatch_log_group.tasks.name
            awslogs-region: !var yiac.region
            awslogs-stream-prefix: web

resource.aws_ecs_service:
  main:
    name: web
    cluster: !ref resource.aws_ecs_cluster.main.arn
    task_definition: !ref resource.aws_ecs_task_definition.main.arn
    launch_type: FARGATE
    desired_count: !var tasks
    network_configuration:
      subnets: !ref network:output.app_subnet_ids
      security_groups: [!ref aws_security_group.tasks.id, !ref database:aws_security_group.database-clients.id]
    load_balancer:
      target_group_arn: !ref resource.aws_lb_target_group.tasks.arn
      container_name: web
      container_port: !var port
    depends_on: [resource.aws_lb_listener.https]
