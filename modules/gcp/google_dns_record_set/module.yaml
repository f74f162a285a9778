description: The records of one name and type in a Cloud DNS zone.
category: network
references:
  zone_name: {module: google_dns_managed_zone, output: reference, input: zone}
