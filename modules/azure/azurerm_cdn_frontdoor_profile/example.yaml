azurerm_cdn_frontdoor_profile:
  shop:
    name: acme-shop
    resource_group_name: main
    custom_domains: {www: www.example.com}
    firewall: {requests_per_minute: 1000}
    origin_groups:
      web:
        origins:
          shop: {app_name: shop, private_link: {target_name: shop}}
    routes:
      pages: {origin_group: web}
      assets: {origin_group: web, patterns: [/assets/*], cache_enabled: true}
