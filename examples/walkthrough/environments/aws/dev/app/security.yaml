aws_security_group:
  web:
    vpc_name: main # in the network stack, which therefore applies first
    ingress:
      https: {port: 443, cidr_block: 10.0.0.0/16}
