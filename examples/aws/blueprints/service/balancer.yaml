aws_security_group:
  balancer:
    name: !sub "${prefix}-balancer"
    vpc_name: main
    ingress:
      https: {port: 443, cidr_block: 0.0.0.0/0}
    egress:
      tasks: {port: !var port, security_group_name: tasks}

aws_acm_certificate:
  main: {name: !var prefix, domain_name: !var domain, zone_name: main}

aws_lb:
  main:
    name: !var prefix
    internal: false
    vpc_name: main
    subnet_names: public[*]
    security_group_names: [balancer]
    target_groups:
      tasks: {port: !var port}
    listeners:
      https: {certificate_name: main, target_group: tasks}

aws_route53_record:
  service: {name: !var domain, zone_name: main, alias_name: main}

outputs:
  url: !sub "https://${domain}"
  balancer: !ref aws_lb.main.arn_suffix
