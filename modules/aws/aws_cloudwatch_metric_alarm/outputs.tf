output "id" {
  description = "ID of the alarm, which is its name."
  value       = aws_cloudwatch_metric_alarm.this.id
}

output "arn" {
  description = "ARN of the alarm."
  value       = aws_cloudwatch_metric_alarm.this.arn
}

output "name" {
  description = "Name of the alarm."
  value       = aws_cloudwatch_metric_alarm.this.alarm_name
}
