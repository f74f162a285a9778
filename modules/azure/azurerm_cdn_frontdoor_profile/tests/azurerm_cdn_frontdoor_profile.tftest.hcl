mock_provider "azurerm" {
  mock_resource "azurerm_cdn_frontdoor_profile" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Cdn/profiles/shop" }
  }

  mock_resource "azurerm_cdn_frontdoor_endpoint" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Cdn/profiles/shop/afdEndpoints/shop" }
  }

  mock_resource "azurerm_cdn_frontdoor_origin_group" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Cdn/profiles/shop/originGroups/web" }
  }

  mock_resource "azurerm_cdn_frontdoor_origin" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Cdn/profiles/shop/originGroups/web/origins/app" }
  }

  mock_resource "azurerm_cdn_frontdoor_custom_domain" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Cdn/profiles/shop/customDomains/www" }
  }

  mock_resource "azurerm_cdn_frontdoor_firewall_policy" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/frontDoorWebApplicationFirewallPolicies/shop" }
  }
}

variables {
  name           = "acme-shop"
  resource_group = { name = "main", location = "westeurope" }
  origin_groups  = { web = { origins = { app = { host_name = "app.example.com" } } } }
  routes         = { pages = { origin_group = "web" } }
}

run "defaults_are_guarded" {
  command = plan

  variables {
    custom_domains = { www = "www.example.com" }
    firewall       = { logged_rules = { SQLI = ["942440"] } }
  }

  assert {
    condition     = azurerm_cdn_frontdoor_firewall_policy.this.mode == "Prevention" && length(azurerm_cdn_frontdoor_security_policy.this.security_policies[0].firewall[0].association[0].domain) == 2
    error_message = "The firewall must block, on the endpoint and on each domain."
  }

  assert {
    condition     = azurerm_cdn_frontdoor_route.this["pages"].forwarding_protocol == "HttpsOnly" && !azurerm_cdn_frontdoor_route.this["pages"].link_to_default_domain
    error_message = "A route must use HTTPS, and serve only its own domains."
  }
}

run "rejects_an_unknown_origin_group" {
  command = plan

  variables {
    routes = { pages = { origin_group = "api" } }
  }

  expect_failures = [var.routes]
}
