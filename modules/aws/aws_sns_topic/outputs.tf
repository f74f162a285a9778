output "id" {
  description = "ID of the topic, which is its ARN."
  value       = aws_sns_topic.this.id
}

output "arn" {
  description = "ARN of the topic."
  value       = aws_sns_topic.this.arn

  # Some services check that they may publish as soon as they are given the topic.
  depends_on = [aws_sns_topic_policy.this]
}

output "name" {
  description = "Name of the topic."
  value       = aws_sns_topic.this.name
}

output "kms_key_arn" {
  description = "ARN of the topic's key, which publishers must be allowed to use."
  value       = aws_sns_topic.this.kms_master_key_id
}
