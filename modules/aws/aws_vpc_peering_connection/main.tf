locals {
  accepts = var.peer_account_id == null
  tags    = merge({ Name = var.name }, var.tags)
}

resource "aws_vpc_peering_connection" "this" {
  vpc_id        = var.vpc_id
  peer_vpc_id   = var.peer_vpc_id
  peer_region   = var.peer_region
  peer_owner_id = var.peer_account_id

  tags = local.tags
}

# The connection's own `auto_accept` cannot reach another region. Within one region both resources tag the same object.
resource "aws_vpc_peering_connection_accepter" "this" {
  count = local.accepts ? 1 : 0

  region                    = var.peer_region
  vpc_peering_connection_id = aws_vpc_peering_connection.this.id
  auto_accept               = true

  tags = local.tags
}

# The options are always managed, because deleting these resources would leave them as they are in the cloud.
resource "aws_vpc_peering_connection_options" "requester" {
  count = local.accepts ? 1 : 0

  vpc_peering_connection_id = aws_vpc_peering_connection.this.id

  requester {
    allow_remote_vpc_dns_resolution = var.resolve_dns
  }

  # Only an active connection takes options.
  depends_on = [aws_vpc_peering_connection_accepter.this]
}

resource "aws_vpc_peering_connection_options" "accepter" {
  count = local.accepts ? 1 : 0

  region                    = var.peer_region
  vpc_peering_connection_id = aws_vpc_peering_connection.this.id

  accepter {
    allow_remote_vpc_dns_resolution = var.resolve_dns
  }

  depends_on = [aws_vpc_peering_connection_options.requester]
}
