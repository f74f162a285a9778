description: >-
  A NAT gateway in one zone, with its Elastic IP. A public one needs the VPC's internet gateway first, so name that in
  `depends_on`.
category: network
references:
  subnet_name: {module: aws_subnet, output: id, input: subnet_id}
imports:
  aws_eip.this: ${main.allocation_id}
