resource.aws_sns_topic:
  alarms: {name: !sub "${prefix}-alarms"}

resource.aws_sns_topic_subscription:
  email:
    for_each: !var email
    topic_arn: !ref resource.aws_sns_topic.alarms.arn
    protocol: email
    endpoint: !var each.key

resource.aws_cloudwatch_metric_alarm:
  alarm:
    for_each: !var alarms
    alarm_name: !sub "${prefix}-${each.key}"
    namespace: !var each.value.namespace
    metric_name: !var each.value.metric
    dimensions: !var each.value.dimensions
    statistic: !var each.value.statistic
    threshold: !var each.value.above
    comparison_operator: GreaterThanThreshold
    period: 300
    evaluation_periods: 1
    treat_missing_data: notBreaching
    alarm_actions: [!ref resource.aws_sns_topic.alarms.arn]
