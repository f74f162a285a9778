aws_vpc:
  tools: {cidr_block: 10.9.0.0/16}
aws_vpc_peering_connection:
  tools: {vpc_name: main, peer_vpc_name: tools}
