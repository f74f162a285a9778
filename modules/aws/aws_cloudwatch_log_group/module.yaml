description: A log group that keeps its logs for a set time, with the metrics that are counted from them.
category: monitoring
stateful: true
references:
  kms_key_name: {module: aws_kms_key, output: arn, input: kms_key_arn}
imports:
  aws_cloudwatch_log_metric_filter.this: ${main.name}:${self.name}
