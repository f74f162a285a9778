google_dns_managed_zone:
  - name: internal
    dns_name: internal.example.com
    network_names: [main]
  - name: example
    dns_name: example.com
    visibility: public
