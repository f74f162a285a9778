description: An encrypted queue that refuses requests without TLS, with its dead-letter queue and the topics that feed it.
category: messaging
stateful: true
references:
  kms_key_name: {module: aws_kms_key, output: arn, input: kms_key_arn}
  queue_name: {module: aws_sqs_queue, output: arn, input: queue_arn}
  topic_name: {module: aws_sns_topic, output: arn, input: topic_arn}
imports:
  aws_sqs_queue_policy.this: ${main.url}
  aws_sqs_queue_redrive_policy.this: ${main.url}
  aws_sns_topic_subscription.this: manual
