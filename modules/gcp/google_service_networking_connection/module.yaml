description: Private services access, through which Cloud SQL and other managed services get addresses in a network.
category: network
references:
  network_name: {module: google_compute_network, output: id, input: network}
imports:
  google_compute_global_address.this: ${self.name}
