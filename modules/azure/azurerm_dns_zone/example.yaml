azurerm_dns_zone:
  public:
    name: example.com
    resource_group_name: main
    a_records:
      gateway: {public_ip_name: gateway}
    cname_records:
      www: {front_door_name: shop}
    txt_records:
      "@": {records: [v=spf1 mx -all]}
      _dnsauth.www: {records: [!ref azurerm_cdn_frontdoor_profile.shop.validation_tokens.www]}
    mx_records:
      "@": {records: {mail.example.com: 10}}
