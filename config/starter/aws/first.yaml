# A first stack. `yiac modules` lists what else you can declare.
aws_vpc:
  main: {name: !sub "{{name}}-${yiac.env}", cidr_block: !var cidr}
