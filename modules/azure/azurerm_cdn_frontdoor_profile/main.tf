locals {
  sku_name = "${var.sku}_AzureFrontDoor"

  origins = merge([
    for group, settings in var.origin_groups : {
      for name, origin in settings.origins : "${group}/${name}" => merge(origin, { name = name, group = group })
    }
  ]...)

  route_domains = { for name, route in var.routes : name => coalesce(route.custom_domains, toset(keys(var.custom_domains))) }
}

resource "azurerm_cdn_frontdoor_profile" "this" {
  name                     = var.name
  resource_group_name      = var.resource_group.name
  sku_name                 = local.sku_name
  response_timeout_seconds = var.response_timeout_seconds

  tags = var.tags
}

resource "azurerm_cdn_frontdoor_endpoint" "this" {
  name                     = coalesce(var.endpoint_name, var.name)
  cdn_frontdoor_profile_id = azurerm_cdn_frontdoor_profile.this.id

  tags = var.tags
}

resource "azurerm_cdn_frontdoor_origin_group" "this" {
  for_each = var.origin_groups

  name                     = each.key
  cdn_frontdoor_profile_id = azurerm_cdn_frontdoor_profile.this.id
  session_affinity_enabled = each.value.session_affinity_enabled

  load_balancing {}

  dynamic "health_probe" {
    for_each = each.value.health_probe_path[*]

    content {
      path                = health_probe.value
      protocol            = "Https"
      request_type        = "GET"
      interval_in_seconds = 100
    }
  }
}

resource "azurerm_cdn_frontdoor_origin" "this" {
  for_each = local.origins

  name                          = each.value.name
  cdn_frontdoor_origin_group_id = azurerm_cdn_frontdoor_origin_group.this[each.value.group].id

  host_name                      = each.value.host_name
  origin_host_header             = coalesce(each.value.host_header, each.value.host_name)
  certificate_name_check_enabled = true
  enabled                        = each.value.enabled
  priority                       = each.value.priority
  weight                         = each.value.weight

  dynamic "private_link" {
    for_each = each.value.private_link[*]

    content {
      private_link_target_id = private_link.value.target_id
      target_type            = private_link.value.target_type
      location               = coalesce(private_link.value.location, var.resource_group.location)
      request_message        = "Front Door ${var.name}"
    }
  }
}

resource "azurerm_cdn_frontdoor_custom_domain" "this" {
  for_each = var.custom_domains

  name                     = each.key
  cdn_frontdoor_profile_id = azurerm_cdn_frontdoor_profile.this.id
  host_name                = each.value

  tls {
    certificate_type = "ManagedCertificate"
  }
}

resource "azurerm_cdn_frontdoor_route" "this" {
  for_each = var.routes

  name                          = each.key
  cdn_frontdoor_endpoint_id     = azurerm_cdn_frontdoor_endpoint.this.id
  cdn_frontdoor_origin_group_id = azurerm_cdn_frontdoor_origin_group.this[each.value.origin_group].id
  cdn_frontdoor_origin_ids      = [for key, origin in local.origins : azurerm_cdn_frontdoor_origin.this[key].id if origin.group == each.value.origin_group]
  cdn_frontdoor_origin_path     = each.value.origin_path

  cdn_frontdoor_custom_domain_ids = [for name in local.route_domains[each.key] : azurerm_cdn_frontdoor_custom_domain.this[name].id]
  link_to_default_domain          = length(local.route_domains[each.key]) == 0

  patterns_to_match      = each.value.patterns
  supported_protocols    = ["Http", "Https"]
  https_redirect_enabled = true
  forwarding_protocol    = "HttpsOnly"

  dynamic "cache" {
    for_each = each.value.cache_enabled ? [true] : []

    content {
      query_string_caching_behavior = "UseQueryString"
      compression_enabled           = true
      content_types_to_compress     = ["application/javascript", "application/json", "image/svg+xml", "text/css", "text/html", "text/javascript", "text/plain"]
    }
  }

  # No request may reach an origin before the firewall does.
  depends_on = [azurerm_cdn_frontdoor_security_policy.this]
}

resource "azurerm_cdn_frontdoor_firewall_policy" "this" {
  name                = replace(var.name, "-", "")
  resource_group_name = var.resource_group.name
  sku_name            = local.sku_name
  mode                = var.firewall.mode

  dynamic "custom_rule" {
    for_each = var.firewall.requests_per_minute[*]

    content {
      name                           = "RateLimit"
      type                           = "RateLimitRule"
      action                         = "Block"
      priority                       = 100
      rate_limit_duration_in_minutes = 1
      rate_limit_threshold           = custom_rule.value

      match_condition {
        match_variable = "SocketAddr"
        operator       = "IPMatch"
        match_values   = ["0.0.0.0/0", "::/0"]
      }
    }
  }

  dynamic "managed_rule" {
    for_each = var.sku == "Premium" ? [true] : []

    content {
      type    = "Microsoft_DefaultRuleSet"
      version = "2.1"
      action  = "Block"

      dynamic "override" {
        for_each = var.firewall.logged_rules

        content {
          rule_group_name = override.key

          dynamic "rule" {
            for_each = override.value

            content {
              rule_id = rule.value
              action  = "Log"
              enabled = true
            }
          }
        }
      }
    }
  }

  tags = var.tags
}

resource "azurerm_cdn_frontdoor_security_policy" "this" {
  name                     = "firewall"
  cdn_frontdoor_profile_id = azurerm_cdn_frontdoor_profile.this.id

  security_policies {
    firewall {
      cdn_frontdoor_firewall_policy_id = azurerm_cdn_frontdoor_firewall_policy.this.id

      association {
        patterns_to_match = ["/*"]

        dynamic "domain" {
          for_each = concat([azurerm_cdn_frontdoor_endpoint.this.id], [for domain in azurerm_cdn_frontdoor_custom_domain.this : domain.id])

          content {
            cdn_frontdoor_domain_id = domain.value
          }
        }
      }
    }
  }
}

resource "azurerm_monitor_diagnostic_setting" "logs" {
  count = length(var.diagnostics[*]) > 0 ? 1 : 0

  name                       = "log-analytics"
  target_resource_id         = azurerm_cdn_frontdoor_profile.this.id
  log_analytics_workspace_id = var.diagnostics.log_analytics_workspace_id

  enabled_log {
    category_group = "allLogs"
  }
}
