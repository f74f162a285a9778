description: An EventBridge rule that passes a schedule's ticks or matching events to its targets, through a role of its own.
category: messaging
references:
  function_name: {module: aws_lambda_function, output: arn, input: function_arn}
  queue_name: {module: aws_sqs_queue, output: arn, input: queue_arn}
  topic_name: {module: aws_sns_topic, output: arn, input: topic_arn}
  dead_letter_queue_name: {module: aws_sqs_queue, output: arn, input: dead_letter_queue_arn}
imports:
  aws_cloudwatch_event_target.this: ${main.event_bus_name}/${main.name}/${self.target_id}
  aws_iam_role.this: create
  aws_iam_role_policy.this: create
