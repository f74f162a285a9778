azurerm_eventhub_namespace:
  clicks:
    name: acme-clicks
    resource_group_name: main
    private_endpoint: {subnet_name: endpoints, private_dns_zone_names: [messaging]}
    event_hubs:
      page-views: {partition_count: 8, consumer_groups: [analytics]}
