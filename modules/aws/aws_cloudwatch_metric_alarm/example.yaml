aws_cloudwatch_metric_alarm:
  - name: failed-jobs
    namespace: AWS/SQS
    metric: ApproximateNumberOfMessagesVisible
    dimensions: {QueueName: !ref aws_sqs_queue.failed-jobs.name}
    statistic: Maximum
    above: 0
    topic_names: [alarms]
