locals {
  # A TXT value is a row of strings of at most 255 characters, which the provider wants separated by two quotes.
  records = [
    for value in var.records :
    var.type == "TXT" && !strcontains(value, "\"") ? join("\"\"", regexall(".{1,255}", value)) : value
  ]
}

resource "aws_route53_record" "this" {
  zone_id = var.zone_id
  name    = var.name
  type    = var.type
  ttl     = var.alias == null ? var.ttl : null
  records = var.alias == null ? local.records : null

  set_identifier  = one(var.routing[*].set_identifier)
  health_check_id = one(var.routing[*].health_check_id)

  dynamic "alias" {
    for_each = var.alias[*]

    content {
      name                   = alias.value.name
      zone_id                = alias.value.zone_id
      evaluate_target_health = alias.value.evaluate_target_health
    }
  }

  dynamic "weighted_routing_policy" {
    for_each = one(var.routing[*].weight)[*]

    content {
      weight = weighted_routing_policy.value
    }
  }

  dynamic "latency_routing_policy" {
    for_each = one(var.routing[*].latency_region)[*]

    content {
      region = latency_routing_policy.value
    }
  }

  dynamic "failover_routing_policy" {
    for_each = one(var.routing[*].failover)[*]

    content {
      type = failover_routing_policy.value
    }
  }
}
