output "id" {
  description = "ID of the cache, which is its name."
  value       = aws_elasticache_replication_group.this.id
}

output "arn" {
  description = "ARN of the cache."
  value       = aws_elasticache_replication_group.this.arn
}

output "address" {
  description = "Host name to which clients connect, with TLS."
  value       = local.is_sharded ? aws_elasticache_replication_group.this.configuration_endpoint_address : aws_elasticache_replication_group.this.primary_endpoint_address
}

output "reader_address" {
  description = "Host name of the replicas of a cache without `shards`."
  value       = aws_elasticache_replication_group.this.reader_endpoint_address
}

output "port" {
  description = "Port of the cache."
  value       = 6379
}

output "member_clusters" {
  description = "IDs of the nodes, as metrics name them."
  value       = aws_elasticache_replication_group.this.member_clusters
}
