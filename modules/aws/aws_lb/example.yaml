aws_lb:
  web:
    vpc_name: main
    subnet_names: [app, app-b]
    security_group_names: [web]
    target_groups:
      shop: {port: 8080, health_check: {path: /health}}
    listeners:
      https: {certificate_name: shop, target_group: shop}
      http: {protocol: HTTP, redirect_to_https: true}
