aws_sns_topic:
  alarms: {name: !sub "${prefix}-alarms", emails: !var email}

aws_cloudwatch_metric_alarm:
  alarm:
    for_each: !var alarms
    name: !sub "${prefix}-${each.key}"
    namespace: !var each.value.namespace
    metric: !var each.value.metric
    dimensions: !var each.value.dimensions
    statistic: !var each.value.statistic
    above: !var each.value.above
    treat_missing_data: notBreaching
    topic_names: [alarms]
