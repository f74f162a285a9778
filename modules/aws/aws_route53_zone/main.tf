resource "aws_route53_zone" "this" {
  name          = var.name
  comment       = coalesce(var.description, var.name)
  force_destroy = var.force_destroy

  dynamic "vpc" {
    for_each = var.vpc_ids

    content {
      vpc_id = vpc.value
    }
  }

  tags = var.tags
}

resource "aws_route53_record" "delegation" {
  count = var.parent == null ? 0 : 1

  zone_id = var.parent.zone_id
  name    = var.name
  type    = "NS"
  ttl     = var.parent.ttl
  records = aws_route53_zone.this.name_servers
}
