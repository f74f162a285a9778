description: >-
  A private way from a VPC to an AWS service. With route tables it is a gateway, which S3 and DynamoDB offer free of
  charge; with subnets it is an interface.
category: network
references:
  vpc_name: {module: aws_vpc, output: id, input: vpc_id}
  subnet_names: {module: aws_subnet, output: id, input: subnet_ids}
  security_group_names: {module: aws_security_group, output: id, input: security_group_ids}
  route_table_names: {module: aws_route_table, output: id, input: route_table_ids}
