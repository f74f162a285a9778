azurerm_mssql_server:
  billing:
    name: acme-billing
    resource_group_name: main
    administrator: {login_username: database-admins, entra_group_name: database-admins}
    private_endpoint: {subnet_name: endpoints}
    diagnostics: {log_analytics_workspace_name: main}
    databases:
      invoices: {sku_name: GP_Gen5_2, long_term_retention: {monthly: P12M}}
