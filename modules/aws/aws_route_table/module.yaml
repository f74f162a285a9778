description: A route table with its named routes and the subnets that use it.
category: network
references:
  vpc_name: {module: aws_vpc, output: id, input: vpc_id}
  subnet_names: {module: aws_subnet, output: reference, input: subnets}
  gateway_name: {module: aws_internet_gateway, output: id, input: gateway_id}
  nat_gateway_name: {module: aws_nat_gateway, output: id, input: nat_gateway_id}
  peering_name: {module: aws_vpc_peering_connection, output: id, input: vpc_peering_connection_id}
imports:
  aws_route.this: ${main.id}_${coalesce(self.destination_cidr_block, self.destination_ipv6_cidr_block, self.destination_prefix_list_id)}
  aws_route_table_association.this: ${self.subnet_id}/${main.id}
