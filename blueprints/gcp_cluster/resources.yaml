google_container_cluster:
  main:
    name: !var name
    location: !var yiac.region
    network_name: main
    subnetwork_name: nodes
    release_channel: !var release_channel
    authorized_networks: !var authorized_networks
    dns_endpoint: !var dns_endpoint
    deletion_protection: !var deletion_protection

google_container_node_pool:
  general:
    cluster_name: main
    machine_type: !var machine_type
    min_nodes_per_zone: !var min_nodes_per_zone
    max_nodes_per_zone: !var max_nodes_per_zone
    spot: !var spot

google_artifact_registry_repository:
  images:
    name: !var name
    location: !var yiac.region
    iam_members:
      nodes-pull: {role: roles/artifactregistry.reader, cluster_name: main}

outputs:
  name: !ref google_container_cluster.main.name
  kubernetes: !ref google_container_cluster.main.kubernetes
  images: !ref google_artifact_registry_repository.images.url
