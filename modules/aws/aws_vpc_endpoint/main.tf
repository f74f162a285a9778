data "aws_region" "current" {}

locals {
  is_gateway = length(var.route_table_ids) > 0
  service    = coalesce(var.service, var.name)

  # DynamoDB's interface has no usual host name.
  private_dns = !local.is_gateway && coalesce(var.private_dns, !endswith(".${local.service}", ".dynamodb"))
}

resource "aws_vpc_endpoint" "this" {
  vpc_id            = var.vpc_id
  service_name      = strcontains(local.service, "amazonaws.") ? local.service : "com.amazonaws.${data.aws_region.current.region}.${local.service}"
  vpc_endpoint_type = local.is_gateway ? "Gateway" : "Interface"
  policy            = var.policy

  route_table_ids     = local.is_gateway ? var.route_table_ids : null
  subnet_ids          = local.is_gateway ? null : var.subnet_ids
  security_group_ids  = local.is_gateway ? null : var.security_group_ids
  private_dns_enabled = local.private_dns

  # Otherwise AWS keeps S3's host name for clients outside the VPC, and refuses a VPC that has no gateway too.
  dynamic "dns_options" {
    for_each = local.private_dns && endswith(".${local.service}", ".s3") ? [true] : []

    content {
      private_dns_only_for_inbound_resolver_endpoint = false
      # The provider does not send a block that holds only `false`.
      dns_record_ip_type = "ipv4"
    }
  }

  tags = merge({ Name = var.name }, var.tags)
}
