description: A private PostgreSQL database, whose password RDS keeps in Secrets Manager.
inputs:
  prefix: {type: string, description: Starts each name.}
  instance_class: {type: string, default: db.t4g.micro}
  multi_az: {type: bool, description: Whether a standby waits in another zone., default: false}
  backup_days: {type: number, description: How long backups are kept., default: 7}
