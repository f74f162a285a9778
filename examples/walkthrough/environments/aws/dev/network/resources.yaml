aws_vpc:
  - {name: main, cidr_block: 10.0.0.0/16}

aws_subnet:
  app: {vpc_name: main, cidr_block: 10.0.1.0/24, availability_zone: eu-west-1a}
  data: {vpc_name: main, cidr_block: 10.0.2.0/24, availability_zone: eu-west-1b}
