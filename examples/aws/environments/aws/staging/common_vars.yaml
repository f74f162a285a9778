default_aws_account: staging
after: [aws/dev]
vars: {cidr: 10.1.0.0/16}
use:
  network: {blueprint: aws_network}
  dns:
  database: {blueprint: postgres}
  web: {blueprint: service, with: {tasks: 2}}
  worker:
  alarms:
