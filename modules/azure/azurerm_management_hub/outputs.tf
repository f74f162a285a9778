output "id" {
  description = "ID of the hub's network, which is what naming the hub in a peering, subnet, DNS link or role assignment means."
  value       = module.network.id
}

output "name" {
  description = "Name of the hub's network."
  value       = module.network.name
}

output "subnet_ids" {
  description = "IDs of the `management` and `endpoints` subnets."
  value       = { management = module.management_subnet.id, endpoints = module.endpoints_subnet.id }
}

output "private_dns_zone_ids" {
  description = "IDs of the zones, by domain."
  value       = { for domain, zone in module.dns_zone : domain => zone.id }
}

output "log_analytics_workspace_id" {
  description = "ID of the workspace."
  value       = module.logs.id
}

output "key_vault_id" {
  description = "ID of the vault."
  value       = module.vault.id

  # A secret can be written only once the vault can be reached.
  depends_on = [module.vault_endpoint]
}

output "vault_uri" {
  description = "URL of the vault."
  value       = module.vault.vault_uri
}

output "outbound_ip_address" {
  description = "The management subnet's address on the internet, if it has one."
  value       = one(module.outbound_address[*].ip_address)
}

output "hub" {
  description = "The network and the zones, as a spoke takes them."
  value       = { id = module.network.id, private_dns_zone_ids = { for domain, zone in module.dns_zone : domain => zone.id } }
}
