aws_sqs_queue:
  - name: jobs
    visibility_timeout_seconds: 180
    dead_letter: {queue_name: failed-jobs}
    topics:
      orders: {topic_name: orders}
  - name: failed-jobs
