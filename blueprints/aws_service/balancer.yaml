aws_security_group:
  balancer:
    name: !sub "${name}-balancer"
    vpc_name: !sub "${network}:main"
    ingress:
      https: {port: 443, cidr_block: !var client_cidr}
    egress:
      tasks: {port: !var port, security_group_name: tasks}

aws_acm_certificate:
  main: {name: !var name, domain_name: !var domain, zone_name: !var zone}

# An internal balancer has no public address, though it is in the public subnets.
aws_lb:
  main:
    name: !var name
    internal: !var internal
    vpc_name: !sub "${network}:main"
    subnet_names: !sub "${network}:public[*]"
    security_group_names: [balancer]
    target_groups:
      tasks: {port: !var port, health_check: {path: !var health_path}}
    listeners:
      https: {certificate_name: main, target_group: tasks}

aws_route53_record:
  main: {name: !var domain, zone_name: !var zone, alias_name: aws_lb.main}

outputs:
  url: !sub "https://${domain}"
