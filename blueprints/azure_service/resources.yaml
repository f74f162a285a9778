x-part: &part {name: !var prefix, resource_group_name: service}
x-logs: &logs {log_analytics_workspace_name: !sub "${network}:main"}

azurerm_resource_group:
  service: {name: !var prefix, location: !var location}

azurerm_user_assigned_identity:
  service: *part

azurerm_role_assignment:
  pulls-images:
    identity_name: service
    scope_name: !sub "azurerm_container_registry.${registry}"
    role_definition_name: AcrPull

azurerm_subnet:
  service:
    name: !var prefix
    virtual_network_name: !sub "${network}:main"
    nat_gateway_name: !sub "${network}:main"
    address_prefixes: [!var subnet_cidr]
    delegation: Microsoft.App/environments

azurerm_postgresql_flexible_server:
  service:
    # The start of the subscription's ID makes the name unique in all of Azure.
    name: !join [!var prefix, "-", !fn {substr: [!var yiac.account_id, 0, 8]}]
    resource_group_name: service
    postgresql_version: !var postgresql_version
    sku_name: !var database_sku
    high_availability: !var database_standby
    private_endpoint:
      subnet_name: !sub "${network}:endpoints"
      private_dns_zone_names: [!sub "${network}:private-postgres"]
    administrators:
      service: {identity_name: service, principal_name: !var prefix}
    databases: {app: {}}
    diagnostics: *logs

azurerm_container_app_environment:
  service:
    <<: *part
    subnet_name: service
    internal_load_balancer_enabled: !var internal
    zone_redundancy_enabled: !var zone_redundant
    infrastructure_resource_group_name: !sub "${prefix}-infrastructure"
    diagnostics: *logs

# Public DNS does not know the host names of an internal environment.
azurerm_private_dns_zone:
  service:
    if: !var internal
    name: !ref azurerm_container_app_environment.service.default_domain
    resource_group_name: service
    virtual_network_links:
      main: {virtual_network_name: !sub "${network}:main"}
    a_records:
      "*": {records: [!ref azurerm_container_app_environment.service.static_ip_address]}

azurerm_container_app:
  service:
    <<: *part
    container_app_environment_name: service
    identity: {identity_names: [service]}
    registry:
      - {container_registry_name: !var registry, identity_name: service}
    min_replicas: !var min_replicas
    max_replicas: !var max_replicas
    ingress: {target_port: !var port, external_enabled: true}
    container:
      app:
        image: !var image
        cpu: !var cpu
        readiness_probe: {port: !var port, path: !var health_path}
        env: !fn
          merge:
            - PGHOST: !ref azurerm_postgresql_flexible_server.service.fqdn
              PGDATABASE: app
              PGUSER: !var prefix
              PGSSLMODE: require
              AZURE_CLIENT_ID: !ref azurerm_user_assigned_identity.service.client_id
            - !var env
    depends_on: [azurerm_role_assignment.pulls-images, azurerm_postgresql_flexible_server.service]

outputs:
  url: !join [https://, !ref azurerm_container_app.service.fqdn]
  database_host: !ref azurerm_postgresql_flexible_server.service.fqdn
  principal_id: !ref azurerm_user_assigned_identity.service.principal_id
