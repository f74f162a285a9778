azurerm_servicebus_namespace:
  orders:
    name: acme-orders
    resource_group_name: main
    private_endpoint: {subnet_name: endpoints, private_dns_zone_names: [messaging]}
    queues:
      invoices: {lock_duration: PT5M}
    topics:
      placed:
        subscriptions:
          billing: {forward_to: invoices}
          shipping: {}
