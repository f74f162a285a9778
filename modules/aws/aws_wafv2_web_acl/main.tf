locals {
  # CloudFront's firewalls live in this one region.
  region = var.scope == "CLOUDFRONT" ? "us-east-1" : null

  blocked_ranges = { for block in var.blocked_cidr_blocks : strcontains(block, ":") ? "IPV6" : "IPV4" => block... }
}

resource "aws_wafv2_ip_set" "blocked" {
  for_each = local.blocked_ranges

  region             = local.region
  name               = "${var.name}-blocked-${lower(each.key)}"
  scope              = var.scope
  ip_address_version = each.key
  addresses          = each.value

  tags = var.tags

  # AWS refuses to delete a set that a rule still names. This makes the engine update the rules first.
  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_wafv2_web_acl" "this" {
  region = local.region
  name   = var.name
  scope  = var.scope

  default_action {
    allow {}
  }

  dynamic "rule" {
    for_each = local.blocked_ranges

    content {
      name     = "blocked-${lower(rule.key)}"
      priority = rule.key == "IPV4" ? 0 : 1

      action {
        block {}
      }

      statement {
        ip_set_reference_statement {
          arn = aws_wafv2_ip_set.blocked[rule.key].arn
        }
      }

      visibility_config {
        metric_name                = "blocked-${lower(rule.key)}"
        cloudwatch_metrics_enabled = true
        sampled_requests_enabled   = var.sample_requests
      }
    }
  }

  dynamic "rule" {
    for_each = length(var.blocked_countries) > 0 ? [true] : []

    content {
      name     = "blocked-countries"
      priority = 2

      action {
        block {}
      }

      statement {
        geo_match_statement {
          country_codes = var.blocked_countries
        }
      }

      visibility_config {
        metric_name                = "blocked-countries"
        cloudwatch_metrics_enabled = true
        sampled_requests_enabled   = var.sample_requests
      }
    }
  }

  dynamic "rule" {
    for_each = var.rate_limit[*]

    content {
      name     = "rate-limit"
      priority = 3

      action {
        block {}
      }

      statement {
        rate_based_statement {
          aggregate_key_type = "IP"
          limit              = rule.value
        }
      }

      visibility_config {
        metric_name                = "rate-limit"
        cloudwatch_metrics_enabled = true
        sampled_requests_enabled   = var.sample_requests
      }
    }
  }

  dynamic "rule" {
    for_each = var.managed_rule_groups

    content {
      name     = rule.value.name
      priority = 10 + rule.key

      override_action {
        dynamic "none" {
          for_each = rule.value.count_only ? [] : [true]

          content {}
        }

        dynamic "count" {
          for_each = rule.value.count_only ? [true] : []

          content {}
        }
      }

      statement {
        managed_rule_group_statement {
          vendor_name = rule.value.vendor
          name        = rule.value.name

          dynamic "rule_action_override" {
            for_each = rule.value.counted_rules

            content {
              name = rule_action_override.value

              action_to_use {
                count {}
              }
            }
          }
        }
      }

      visibility_config {
        metric_name                = rule.value.name
        cloudwatch_metrics_enabled = true
        sampled_requests_enabled   = var.sample_requests
      }
    }
  }

  visibility_config {
    metric_name                = var.name
    cloudwatch_metrics_enabled = true
    sampled_requests_enabled   = var.sample_requests
  }

  tags = var.tags

  # AWS refuses to delete an ACL that a distribution uses. This makes the engine update the distribution first.
  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_cloudwatch_log_group" "this" {
  count = var.logging == null ? 0 : 1

  region = local.region
  # WAF writes only to a group whose name starts like this.
  name              = "aws-waf-logs-${var.name}"
  retention_in_days = var.logging.retention_days

  tags = var.tags
}

resource "aws_wafv2_web_acl_logging_configuration" "this" {
  count = var.logging == null ? 0 : 1

  region                  = local.region
  resource_arn            = aws_wafv2_web_acl.this.arn
  log_destination_configs = [aws_cloudwatch_log_group.this[0].arn]

  dynamic "redacted_fields" {
    for_each = var.logging.redacted_headers

    content {
      single_header {
        name = lower(redacted_fields.value)
      }
    }
  }
}
