aws_route53_zone:
  main: {name: !var domain}

outputs:
  name_servers: !ref aws_route53_zone.main.name_servers
