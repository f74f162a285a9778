description: A private AKS cluster with a system pool and pools for workloads, in the network of azure_network.
inputs:
  location:
    type: string
    description: The region, which must be the network's.
  subnet_cidr:
    type: string
    description: A free range of the network for the nodes, which take one address each. Pods take none.
  admin_groups:
    type: list(string)
    description: Display names of the Entra groups that administer the cluster. It has no local accounts.
  kubernetes_version:
    type: string
    description: A minor version, such as "1.34". By default, the one that Azure recommends when the cluster is made.
    default: null
  zones:
    type: list(string)
    description: The zones that nodes are spread over. Write [] in a region that has none.
    default: ["1", "2", "3"]
  system_vm_size:
    type: string
    description: The size of the nodes that run the cluster's own add-ons, and nothing else.
    default: Standard_D4ds_v5
  node_pools:
    type: "map(object({vm_size = string, min_count = optional(number, 1), max_count = optional(number, 10)}))"
    description: The pools that run workloads, each named with at most 12 lower-case letters and digits.
    default: {apps: {vm_size: Standard_D4ds_v5}}
  registries:
    type: list(string)
    description: Names of the azurerm_container_registry entries that the nodes may pull from.
    default: []
  network:
    type: string
    description: The stack that uses azure_network.
    default: network
  prefix:
    type: string
    description: Names the cluster and its parts.
    default: !sub "${yiac.env}-${yiac.stack}"
