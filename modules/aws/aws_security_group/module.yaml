description: A security group that allows nothing, in or out, but its named rules.
category: network
references:
  vpc_name: {module: aws_vpc, output: id, input: vpc_id}
  security_group_name: {module: aws_security_group, output: id, input: security_group_id}
imports:
  aws_vpc_security_group_ingress_rule.this: manual
  aws_vpc_security_group_egress_rule.this: manual
