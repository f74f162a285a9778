data "aws_region" "current" {}

locals {
  is_gateway = length(var.route_table_ids) > 0
  service    = coalesce(var.service, var.name)
}

resource "aws_vpc_endpoint" "this" {
  vpc_id            = var.vpc_id
  service_name      = strcontains(local.service, "amazonaws.") ? local.service : "com.amazonaws.${data.aws_region.current.region}.${local.service}"
  vpc_endpoint_type = local.is_gateway ? "Gateway" : "Interface"
  policy            = var.policy

  route_table_ids     = local.is_gateway ? var.route_table_ids : null
  subnet_ids          = local.is_gateway ? null : var.subnet_ids
  security_group_ids  = local.is_gateway ? null : var.security_group_ids
  private_dns_enabled = !local.is_gateway && var.private_dns

  tags = merge({ Name = var.name }, var.tags)
}
