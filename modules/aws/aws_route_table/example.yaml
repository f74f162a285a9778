aws_route_table:
  - name: public
    vpc_name: main
    subnet_names: [public]
    routes:
      internet: {destination_cidr_block: 0.0.0.0/0, gateway_name: main}
  - name: private
    vpc_name: main
    subnet_names: [app, app-b]
    routes:
      internet: {destination_cidr_block: 0.0.0.0/0, nat_gateway_name: main}
