mock_provider "azurerm" {
  mock_resource "azurerm_subnet" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/virtualNetworks/main/subnets/AzureFirewallSubnet" }
  }

  mock_resource "azurerm_public_ip" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/publicIPAddresses/egress" }
  }

  mock_resource "azurerm_firewall_policy" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/firewallPolicies/egress" }
  }
}

variables {
  name               = "egress"
  resource_group     = { name = "main", location = "westeurope" }
  virtual_network_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/virtualNetworks/main"
  address_prefix     = "10.0.0.0/26"
}

run "allows_only_its_rules" {
  command = plan

  variables {
    application_rules = { github = { source_addresses = ["10.0.0.0/8"], destination_fqdns = ["github.com"] } }
  }

  assert {
    condition     = azurerm_firewall_policy.this.threat_intelligence_mode == "Deny" && length(azurerm_firewall_policy_rule_collection_group.this.network_rule_collection) == 0
    error_message = "The firewall must block known threats, and have no rule that was not asked for."
  }

  assert {
    condition     = azurerm_firewall_policy_rule_collection_group.this.application_rule_collection[0].rule[0].protocols[0].type == "Https"
    error_message = "An application rule must allow only HTTPS by default."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    resource_group = { name = "other", location = "westeurope" }
    address_prefix = "10.0.0.0/27"
    network_rules  = { time = { source_addresses = ["10.0.0.0/8"], destination_fqdns = ["time.example.com"], destination_ports = ["123"] } }
  }

  expect_failures = [var.virtual_network_id, var.address_prefix, var.network_rules]
}

run "keeps_the_names_of_imported_parts" {
  command = plan

  variables {
    policy_name  = "egress-policy"
    address_name = "egress-pip"
  }

  assert {
    condition     = azurerm_firewall_policy.this.name == "egress-policy" && azurerm_public_ip.this.name == "egress-pip" && azurerm_firewall.this.name == "egress"
    error_message = "The policy and the address must take names of their own."
  }
}
