output "id" {
  description = "ID of the connection."
  value       = aws_vpc_peering_connection.this.id

  # A route carries nothing until the connection is accepted.
  depends_on = [aws_vpc_peering_connection_accepter.this]
}
