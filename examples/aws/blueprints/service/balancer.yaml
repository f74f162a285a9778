aws_security_group:
  balancer:
    name: !sub "${prefix}-balancer"
    vpc_name: main
    ingress:
      https: {port: 443, cidr_block: 0.0.0.0/0}
    egress:
      tasks: {port: !var port, security_group_name: tasks}

resource.aws_lb:
  main:
    name: !var prefix
    subnets: !ref network:output.public_subnet_ids
    security_groups: [!ref aws_security_group.balancer.id]
    drop_invalid_header_fields: true

resource.aws_lb_target_group:
  tasks:
    name: !var prefix
    vpc_id: !ref network:output.vpc_id
    target_type: ip
    protocol: HTTP
    port: !var port

resource.aws_lb_listener:
  https:
    load_balancer_arn: !ref resource.aws_lb.main.arn
    protocol: HTTPS
    port: 443
    ssl_policy: ELBSecurityPolicy-TLS13-1-2-2021-06
    certificate_arn: !ref resource.aws_acm_certificate_validation.main.certificate_arn
    default_action: {type: forward, target_group_arn: !ref resource.aws_lb_target_group.tasks.arn}

resource.aws_route53_record:
  service:
    zone_id: !ref dns:resource.aws_route53_zone.main.zone_id
    name: !var domain
    type: A
    alias:
      name: !ref resource.aws_lb.main.dns_name
      zone_id: !ref resource.aws_lb.main.zone_id
      evaluate_target_health: true

outputs:
  url: !sub "https://${domain}"
  balancer: !ref resource.aws_lb.main.arn_suffix
