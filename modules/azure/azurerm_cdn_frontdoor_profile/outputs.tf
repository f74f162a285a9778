output "id" {
  description = "ID of the profile."
  value       = azurerm_cdn_frontdoor_profile.this.id
}

output "name" {
  description = "Name of the profile."
  value       = azurerm_cdn_frontdoor_profile.this.name
}

output "host_name" {
  description = "Host name of the endpoint, for a CNAME record."
  value       = azurerm_cdn_frontdoor_endpoint.this.host_name
}

output "endpoint_id" {
  description = "ID of the endpoint, for an alias record."
  value       = azurerm_cdn_frontdoor_endpoint.this.id
}

output "front_door_id" {
  description = "What each request to an origin carries as `X-Azure-FDID`."
  value       = azurerm_cdn_frontdoor_profile.this.resource_guid
}

output "validation_tokens" {
  description = "Values of the `_dnsauth` TXT records, by the label of the domain."
  value       = { for name, domain in azurerm_cdn_frontdoor_custom_domain.this : name => domain.validation_token }
}
