description: A Lambda function with its role, its logs, and the queues, streams and topics that call it.
category: compute
references:
  subnet_names: {module: aws_subnet, output: id, input: subnet_ids}
  security_group_names: {module: aws_security_group, output: id, input: security_group_ids}
  bucket_name: {module: aws_s3_bucket, output: id, input: bucket_id}
  role_name: {module: aws_iam_role, output: reference, input: role}
  policy_names: {module: aws_iam_policy, output: arn, input: policy_arns}
  queue_name: {module: aws_sqs_queue, output: arn, input: queue_arn}
  table_name: {module: aws_dynamodb_table, output: stream_arn, input: stream_arn}
  topic_name: {module: aws_sns_topic, output: arn, input: topic_arn}
imports:
  aws_cloudwatch_log_group.this: ${self.name}
  # Other functions may share the role that this one has now, so it gets one of its own unless `role` is given.
  aws_iam_role.this: create
  aws_iam_role_policy.runtime: create
  aws_iam_role_policy.sources: create
  aws_iam_role_policy.inline: create
  aws_iam_role_policy_attachment.this: create
  aws_lambda_event_source_mapping.queue: manual
  aws_lambda_event_source_mapping.stream: manual
  aws_sns_topic_subscription.this: manual
  aws_lambda_permission.topic: ${main.function_name}/${self.statement_id}
  aws_lambda_permission.invoker: ${main.function_name}/${self.statement_id}
