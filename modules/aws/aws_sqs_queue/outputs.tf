output "id" {
  description = "ID of the queue, which is its URL."
  value       = aws_sqs_queue.this.id
}

output "arn" {
  description = "ARN of the queue."
  value       = aws_sqs_queue.this.arn
}

output "name" {
  description = "Name of the queue, as metrics give it."
  value       = aws_sqs_queue.this.name
}

output "url" {
  description = "URL by which clients send and receive."
  value       = aws_sqs_queue.this.url
}
