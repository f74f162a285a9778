description: A VPC with a public, an app and a data subnet in each zone. Only app subnets reach the internet through NAT.
inputs:
  cidr:
    type: string
    description: The VPC's range, from /16 to /24. Each subnet takes a sixteenth, so a load balancer needs /23 or wider.
  zones:
    type: map(number)
    description: Each zone's letter, with its place in the range, from 0 to 3. A new place replaces that zone's subnets.
    default: {a: 0, b: 1, c: 2}
  nat:
    type: map(list(string))
    description: The zones that have a NAT gateway, each with the subnets that use it.
    default: {a: ["app[*]"]}
  prefix:
    type: string
    description: Starts the name of the VPC and of each of its parts.
    default: !var yiac.env
