azurerm_cosmosdb_account:
  carts:
    name: acme-carts
    resource_group_name: main
    serverless: true
    private_endpoint: {subnet_name: endpoints}
    databases:
      shop:
        containers:
          carts: {partition_key_paths: [/customerId], default_ttl: 604800}
    data_roles:
      app: {identity_name: app, access: write, database: shop}
