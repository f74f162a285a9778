default_aws_account: live-eu
after: [aws/staging]
vars: {cidr: 10.2.0.0/16}
use:
  network:
    blueprint: aws_network
    with:
      nat: {a: [app-a], b: [app-b], c: [app-c]}
  dns:
  database:
    blueprint: postgres
    with: {instance_class: db.m7g.xlarge, multi_az: true, backup_days: 30}
  web:
    blueprint: service
    with: {tasks: 6, cpu: 1024, memory: 2048}
  worker:
  alarms:
    with: {email: [on-call@example.com]}
