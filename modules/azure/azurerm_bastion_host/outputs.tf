output "id" {
  description = "ID of the host."
  value       = azurerm_bastion_host.this.id
}

output "name" {
  description = "Name of the host."
  value       = azurerm_bastion_host.this.name
}

output "dns_name" {
  description = "Host name that sessions connect to."
  value       = azurerm_bastion_host.this.dns_name
}

output "address_prefix" {
  description = "Range that sessions come from, for machines' security rules."
  value       = var.address_prefix
}
