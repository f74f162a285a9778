description: A private GKE cluster with one pool of nodes and a repository for images, in the network of `gcp_network`.
inputs:
  name:
    type: string
    description: Name of the cluster and of the repository.
    default: !sub "${yiac.env}-${yiac.stack}"
  machine_type: {type: string, description: Size of each node., default: e2-standard-2}
  min_nodes_per_zone: {type: number, description: Fewest nodes in each of the three zones., default: 1}
  max_nodes_per_zone: {type: number, description: Most nodes in each zone., default: 3}
  spot: {type: bool, description: Whether nodes are cheaper ones that Google may take back., default: false}
  release_channel: {type: string, description: How soon the cluster gets new versions., default: REGULAR}
  authorized_networks:
    type: map(string)
    description: Private ranges, keyed by name, that may reach the control plane.
    default: {}
  dns_endpoint:
    type: bool
    description: Whether the control plane also answers from any network, to those whom IAM lets connect.
    default: false
  deletion_protection:
    type: bool
    description: Whether deleting the cluster fails. Apply `false` before you remove the stack.
    default: true
