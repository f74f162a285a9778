description: A DNS zone. It is public unless it is given VPCs, and can delegate itself from its parent zone.
category: network
stateful: true
references:
  vpc_names: {module: aws_vpc, output: id, input: vpc_ids}
  zone_name: {module: aws_route53_zone, output: id, input: zone_id}
imports:
  aws_route53_record.delegation: ${self.zone_id}_${self.name}_NS
