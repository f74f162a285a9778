aws_kms_key:
  secrets: {name: !sub "${name}-secrets", description: Encrypts the cluster's secrets}

aws_security_group:
  api:
    name: !sub "${name}-api"
    vpc_name: !sub "${network}:main"
    ingress:
      vpc: {port: 443, cidr_block: !ref "${network}:aws_vpc.main.cidr_block"}

aws_eks_cluster:
  main:
    name: !var name
    kubernetes_version: !var kubernetes_version
    subnet_names: !sub "${network}:app[*]"
    security_group_names: [api]
    kms_key_name: secrets
    access: !var access
    public_access_cidr_blocks: !var public_access_cidrs
    deletion_protection: !var deletion_protection

aws_eks_node_group:
  nodes:
    for_each: !var node_groups
    name: !var each.key
    cluster_name: main
    subnet_names: !sub "${network}:app[*]"
    instance_types: !var each.value.instance_types
    size: !var each.value.size
    spot: !var each.value.spot
    node_labels: !var each.value.labels

# CoreDNS is ready only once it has nodes to run on.
resource.aws_eks_addon:
  coredns:
    cluster_name: !ref aws_eks_cluster.main.name
    addon_name: coredns
    resolve_conflicts_on_create: OVERWRITE
    preserve: true
    depends_on: ["aws_eks_node_group.nodes[*]"]

outputs:
  name: !ref aws_eks_cluster.main.name
  kubernetes: !ref aws_eks_cluster.main.kubernetes
