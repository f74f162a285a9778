output "id" {
  description = "ID of the cluster, which is its identifier."
  value       = aws_rds_cluster.this.id
}

output "arn" {
  description = "ARN of the cluster."
  value       = aws_rds_cluster.this.arn
}

output "identifier" {
  description = "Identifier of the cluster, as metrics name it."
  value       = aws_rds_cluster.this.cluster_identifier
}

output "resource_id" {
  description = "The cluster's resource ID, by which IAM policies allow `rds-db:connect`."
  value       = aws_rds_cluster.this.cluster_resource_id
}

output "address" {
  description = "Host name of the instance that writes."
  value       = aws_rds_cluster.this.endpoint

  # The name leads nowhere until an instance runs.
  depends_on = [aws_rds_cluster_instance.this]
}

output "reader_address" {
  description = "Host name that spreads connections over the readers."
  value       = aws_rds_cluster.this.reader_endpoint

  depends_on = [aws_rds_cluster_instance.this]
}

output "port" {
  description = "Port of the cluster."
  value       = aws_rds_cluster.this.port
}

output "db_name" {
  description = "Name of the first database inside."
  value       = aws_rds_cluster.this.database_name
}

output "username" {
  description = "Name of the administrator."
  value       = aws_rds_cluster.this.master_username
}

output "password_secret_arn" {
  description = "ARN of the secret in which RDS keeps `username` and `password` as JSON, or null if `password` is given."
  value       = one(aws_rds_cluster.this.master_user_secret[*].secret_arn)
}
