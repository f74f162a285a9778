description: >-
  A container service on Fargate with its PostgreSQL database, behind an HTTPS load balancer with a DNS name. It needs an
  `aws_network` stack and a public `aws_route53_zone` entry in its environment. The container gets DATABASE_HOST,
  DATABASE_PORT, DATABASE_NAME and DATABASE_LOGIN_ARN, a secret that holds the user and the password. RDS changes that
  password weekly, so read the secret for each new connection.
inputs:
  name:
    type: string
    description: Names the service and its parts. It has at most 32 lower-case letters, digits and hyphens.
    default: !sub "${yiac.env}-${yiac.stack}"
  image: {type: string, description: "The container image, with its tag or digest."}
  domain: {type: string, description: The host name that the service answers to.}
  zone: {type: string, description: The `aws_route53_zone` entry that holds `domain`., default: main}
  network: {type: string, description: The stack that uses `aws_network`., default: network}
  internal:
    type: bool
    description: Whether the load balancer has only private addresses. Write `false` to serve the internet.
    default: true
  client_cidr: {type: string, description: "The range that may connect, among those that can reach it.", default: 0.0.0.0/0}
  port: {type: number, description: The port on which the container speaks HTTP., default: 8080}
  health_path: {type: string, description: The path that a healthy container answers., default: /}
  cpu: {type: number, description: "Each task's CPU, in 1,024ths of a core.", default: 256}
  memory: {type: number, description: Each task's memory in MiB., default: 512}
  min_tasks: {type: number, description: The fewest tasks that run., default: 2}
  max_tasks: {type: number, description: The most tasks that run under load., default: !var min_tasks}
  environment: {type: map(string), description: More environment variables., default: {}}
  secrets: {type: map(string), description: "Environment variables that come from secrets, by their ARNs.", default: {}}
  policies: {type: map(string), description: "What else the container may do, as JSON policies by name.", default: {}}
  egress_cidr:
    type: string
    description: The range that tasks reach on port 443, which must hold the image's registry and AWS's APIs.
    default: 0.0.0.0/0
  database:
    description: The database's version, size and safeguards. Turn `deletion_protection` off before you remove the stack.
    type: |
      object({
        engine_version      = optional(string, "17")
        instance_class      = optional(string, "db.t4g.micro")
        multi_az            = optional(bool, false)
        backup_days         = optional(number, 7)
        deletion_protection = optional(bool, true)
      })
    default: {}
