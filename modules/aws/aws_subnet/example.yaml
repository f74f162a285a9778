aws_subnet:
  - name: app
    vpc_name: main
    cidr_block: 10.0.1.0/24
    availability_zone: eu-west-1a
  - name: app-b
    vpc_name: main
    cidr_block: 10.0.2.0/24
    availability_zone: eu-west-1b
  - name: public
    vpc_name: main
    cidr_block: 10.0.0.0/24
