aws_backup_plan:
  - name: standard
    resource_tags: {backup: standard}
    rules:
      daily: {}
      monthly: {schedule: "cron(0 3 1 * ? *)", retention_days: 365, cold_storage_days: 30}
