google_pubsub_topic:
  - name: orders
    iam_members:
      web-publishes: {role: roles/pubsub.publisher, service_account_name: web-server}
  - name: orders-failed
    retention_days: 14
