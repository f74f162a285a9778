aws_security_group:
  shop:
    vpc_name: main
    ingress:
      balancer: {port: 8080, security_group_name: web}
    egress:
      endpoints: {port: 443, cidr_block: 10.0.0.0/16}
      image-layers: {port: 443, prefix_list_id: !ref aws_vpc_endpoint.s3.prefix_list_id}
aws_ecs_service:
  shop:
    cluster_name: main
    subnet_names: [app, app-b]
    security_group_names: [shop]
    image: !join [!ref aws_ecr_repository.shop.url, ":1.4.2"]
    port: 8080
    environment: {LOG_LEVEL: info}
    load_balancer: {lb_name: web}
    min_tasks: 2
    max_tasks: 6
