aws_eks_node_group:
  general:
    cluster_name: main
    subnet_names: [app, app-b]
    size: 3
