description: A limit on spending that warns people as the cost, or its forecast, passes set shares of it. It stops nothing.
category: management
planned_only: moto keeps neither a budget's subscribers nor its tags where the provider reads them.
references:
  topic_name: {module: aws_sns_topic, output: arn, input: topic_arn}
