resource "aws_cloudwatch_log_group" "this" {
  name              = var.name
  retention_in_days = var.retention_days
  log_group_class   = var.log_group_class
  kms_key_id        = var.kms_key_arn

  tags = var.tags
}

# Filters go with their group. Unlike its name, its ID is unknown while it is replaced, so they are made again.
resource "aws_cloudwatch_log_metric_filter" "this" {
  for_each = var.metrics

  name           = each.key
  log_group_name = aws_cloudwatch_log_group.this.id
  pattern        = each.value.pattern

  metric_transformation {
    name          = each.key
    namespace     = each.value.namespace
    value         = each.value.value
    default_value = each.value.default_value
    unit          = each.value.unit
  }
}
