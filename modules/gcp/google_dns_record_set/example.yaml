google_dns_record_set:
  orders-db:
    zone_name: internal
    type: A
    records: [!ref google_sql_database_instance.orders.private_ip_address]
  spf:
    name: "@"
    zone_name: example
    type: TXT
    records: ["v=spf1 include:_spf.google.com -all"]
