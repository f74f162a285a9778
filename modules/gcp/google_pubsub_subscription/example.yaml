google_pubsub_subscription:
  - name: orders-shipping
    topic_name: orders
    dead_letter: {topic_name: orders-failed, project_number: 123456789012}
    iam_members:
      web-pulls: {role: roles/pubsub.subscriber, service_account_name: web-server}
