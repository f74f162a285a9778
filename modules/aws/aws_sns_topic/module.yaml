description: An encrypted topic that alarms and budgets can publish to, with its email and webhook subscribers.
category: messaging
references:
  kms_key_name: {module: aws_kms_key, output: reference, input: kms_key}
imports:
  aws_sns_topic_policy.this: ${main.arn}
  aws_sns_topic_subscription.email: manual
  aws_sns_topic_subscription.webhook: manual
  # Other resources may share the key that the topic has now, so it gets one of its own.
  aws_kms_key.this: create
