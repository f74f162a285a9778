output "id" {
  description = "ID of the firewall."
  value       = azurerm_firewall.this.id
}

output "name" {
  description = "Name of the firewall."
  value       = azurerm_firewall.this.name
}

output "private_ip_address" {
  description = "Address that routes send traffic to."
  value       = azurerm_firewall.this.ip_configuration[0].private_ip_address
}

output "next_hop" {
  description = "That address, as a spoke takes it."
  value       = { ip_address = azurerm_firewall.this.ip_configuration[0].private_ip_address }
}

output "public_ip_address" {
  description = "Address that outbound traffic comes from."
  value       = azurerm_public_ip.this.ip_address
}

output "firewall_policy_id" {
  description = "ID of the policy, for more groups of rules. Priority 1000 is taken."
  value       = azurerm_firewall_policy.this.id
}
