description: A Front Door with its endpoint, origins, routes and domains, behind a web application firewall and on HTTPS only.
category: network
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  origins.app_name: {module: [azurerm_linux_web_app, azurerm_linux_function_app], output: default_hostname, input: host_name}
  origins.container_app_name: {module: azurerm_container_app, output: fqdn, input: host_name}
  private_link.target_name:
    output: id
    input: target_id
    module: [azurerm_container_app_environment, azurerm_linux_function_app, azurerm_linux_web_app, azurerm_storage_account]
  log_analytics_workspace_name: {module: azurerm_log_analytics_workspace, output: id, input: log_analytics_workspace_id}
imports:
  azurerm_cdn_frontdoor_endpoint.this: ${main.id}/afdEndpoints/${self.name}
  azurerm_cdn_frontdoor_origin_group.this: ${main.id}/originGroups/${self.name}
  azurerm_cdn_frontdoor_origin.this: ${self.cdn_frontdoor_origin_group_id}/origins/${self.name}
  azurerm_cdn_frontdoor_custom_domain.this: ${main.id}/customDomains/${self.name}
  azurerm_cdn_frontdoor_route.this: ${self.cdn_frontdoor_endpoint_id}/routes/${self.name}
  azurerm_cdn_frontdoor_firewall_policy.this: manual
  azurerm_cdn_frontdoor_security_policy.this: manual
  azurerm_monitor_diagnostic_setting.logs: ${main.id}|${self.name}
