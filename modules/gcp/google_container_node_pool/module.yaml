description: Shielded nodes for a GKE cluster, which scale, repair and upgrade themselves.
category: containers
references:
  cluster_name: {module: google_container_cluster, output: reference, input: cluster}
