aws_vpc:
  main: {name: !var prefix, cidr_block: !var cidr}

# Each kind of subnet has a quarter of the range, and each zone a quarter of that.
aws_subnet:
  public:
    <<: &subnet
      for_each: !var zones
      vpc_name: main
      availability_zone: !sub "${yiac.region}${each.key}"
    name: !sub "${prefix}-public-${each.key}"
    cidr_block: !fn {cidrsubnet: [!fn {cidrsubnet: [!var cidr, 2, 0]}, 2, !var each.value]}
  app:
    <<: *subnet
    name: !sub "${prefix}-app-${each.key}"
    cidr_block: !fn {cidrsubnet: [!fn {cidrsubnet: [!var cidr, 2, 1]}, 2, !var each.value]}
  data:
    <<: *subnet
    name: !sub "${prefix}-data-${each.key}"
    cidr_block: !fn {cidrsubnet: [!fn {cidrsubnet: [!var cidr, 2, 2]}, 2, !var each.value]}

aws_internet_gateway:
  main: {name: !var prefix, vpc_name: main}

aws_nat_gateway:
  zone:
    for_each: !var nat
    name: !sub "${prefix}-${each.key}"
    subnet_name: !sub "public-${each.key}"
    depends_on: [aws_internet_gateway.main]

aws_route_table:
  public:
    name: !sub "${prefix}-public"
    vpc_name: main
    subnet_names: public[*]
    routes:
      internet: {destination_cidr_block: 0.0.0.0/0, gateway_name: main}
  private:
    for_each: !var nat
    name: !sub "${prefix}-private-${each.key}"
    vpc_name: main
    subnet_names: !var each.value
    routes:
      internet: {destination_cidr_block: 0.0.0.0/0, nat_gateway_name: !sub "zone-${each.key}"}

outputs:
  vpc_id: !ref aws_vpc.main.id
  public_subnet_ids: !ref aws_subnet.public[*].id
  app_subnet_ids: !ref aws_subnet.app[*].id
  data_subnet_ids: !ref aws_subnet.data[*].id
