# Every stack that uses the network applies after this one, and so finds its APIs enabled.
google_project_service:
  network:
    for_each: [compute, servicenetworking]
    name: !var each.key
  api:
    for_each: !var apis
    name: !var each.key

google_compute_network:
  main:
    name: !var prefix
    cloud_nats:
      egress: {region: !var yiac.region}
    depends_on: ["google_project_service.network[*]"]

google_compute_subnetwork:
  app:
    name: !sub "${prefix}-app"
    network_name: main
    ip_cidr_range: !fn {cidrsubnet: [!var cidr, 4, 0]}
  nodes:
    name: !sub "${prefix}-nodes"
    network_name: main
    ip_cidr_range: !fn {cidrsubnet: [!var cidr, 4, 1]}
    secondary_ip_ranges:
      pods: !fn {cidrsubnet: [!var cidr, 1, 1]}

google_service_networking_connection:
  main:
    network_name: main
    ranges:
      !sub "${prefix}-services": !fn {cidrsubnet: [!var cidr, 4, 2]}

outputs:
  network_id: !ref google_compute_network.main.id
  app_subnetwork_id: !ref google_compute_subnetwork.app.id
  nodes_subnetwork_id: !ref google_compute_subnetwork.nodes.id
