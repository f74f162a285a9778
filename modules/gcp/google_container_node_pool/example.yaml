google_container_node_pool:
  - name: general
    cluster_name: main
  - name: batch
    cluster_name: main
    spot: true
    min_nodes_per_zone: 0
    node_taints:
      batch: {}
