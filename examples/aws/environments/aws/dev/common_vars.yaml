default_aws_account: dev
vars: {cidr: 10.0.0.0/16}
use:
  network: {blueprint: aws_network}
  dns:
  database: {blueprint: postgres}
  web: {blueprint: service}
  worker:
  alarms:
