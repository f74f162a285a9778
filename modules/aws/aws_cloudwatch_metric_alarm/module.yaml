description: An alarm on a metric, or on a formula over several, that tells its topics when it fires and when it clears.
category: monitoring
references:
  topic_names: {module: aws_sns_topic, output: arn, input: topic_arns}
