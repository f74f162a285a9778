aws_cloudwatch_log_group:
  audit:
    name: /shop/audit
    retention_days: 365
    metrics:
      FailedLogins: {namespace: Shop, pattern: '{ $.event = "login-failed" }'}
