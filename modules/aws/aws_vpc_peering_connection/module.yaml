description: >-
  A private link between two VPCs, which is accepted at once if both are in one account. No traffic uses it until each
  side's route table has a route with its `peering_name`.
category: network
references:
  vpc_name: {module: aws_vpc, output: id, input: vpc_id}
  peer_vpc_name: {module: aws_vpc, output: id, input: peer_vpc_id}
imports:
  # Creating it only adopts a connection that is active already.
  aws_vpc_peering_connection_accepter.this: create
  aws_vpc_peering_connection_options.requester: ${main.id}
  aws_vpc_peering_connection_options.accepter: ${main.id}@${main.peer_region}
