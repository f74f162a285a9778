aws_security_group:
  tasks:
    name: !sub "${prefix}-tasks"
    vpc_name: main
    ingress:
      balancer: {port: !var port, security_group_name: balancer}
    egress:
      https: {port: 443, cidr_block: 0.0.0.0/0}

aws_ecs_cluster:
  main: {name: !var prefix}

aws_ecs_service:
  main:
    name: !sub "${prefix}-web"
    cluster_name: main
    subnet_names: app[*]
    security_group_names: [tasks, database-clients]
    load_balancer: {lb_name: main}
    image: !var image
    port: !var port
    cpu: !var cpu
    memory: !var memory
    min_tasks: !var tasks
    environment:
      DATABASE_HOST: !ref database:output.host
      # RDS changes the password weekly, so the program reads this secret for each new connection.
      DATABASE_LOGIN_ARN: !ref database:output.login_arn
      QUEUE_URL: !ref worker:output.queue_url
    inline_policies:
      shop: !json
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: !ref database:output.login_arn}
          - {Effect: Allow, Action: "sqs:SendMessage", Resource: !ref worker:aws_sqs_queue.jobs.arn}
