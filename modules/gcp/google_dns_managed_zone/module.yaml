description: A DNS zone that only the named networks see, or a public one that is signed with DNSSEC.
category: network
stateful: true
references:
  network_names: {module: google_compute_network, output: self_link, input: networks}
