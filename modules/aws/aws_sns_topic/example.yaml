aws_sns_topic:
  - name: alarms
    emails: [on-call@example.com]
  - name: orders
    kms_key_name: artifacts
    publishing_services: []
