description: A public DNS zone with its records.
category: network
stateful: true
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  public_ip_name: {module: azurerm_public_ip, output: id, input: target_resource_id}
  front_door_name: {module: azurerm_cdn_frontdoor_profile, output: endpoint_id, input: target_resource_id}
  cname_records.front_door_name: {module: azurerm_cdn_frontdoor_profile, output: host_name, input: record}
imports:
  azurerm_dns_a_record.this: ${main.id}/A/${self.name}
  azurerm_dns_aaaa_record.this: ${main.id}/AAAA/${self.name}
  azurerm_dns_cname_record.this: ${main.id}/CNAME/${self.name}
  azurerm_dns_txt_record.this: ${main.id}/TXT/${self.name}
  azurerm_dns_mx_record.this: ${main.id}/MX/${self.name}
  azurerm_dns_caa_record.this: ${main.id}/CAA/${self.name}
  azurerm_dns_ns_record.this: ${main.id}/NS/${self.name}
