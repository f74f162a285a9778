# A first stack. `yiac modules` lists what else you can declare.
google_compute_network:
  main: {name: !sub "{{name}}-${yiac.env}"}

google_compute_subnetwork:
  main: {name: !sub "{{name}}-${yiac.env}", network_name: main, ip_cidr_range: !var cidr}
