description: A private AKS cluster in the spoke, with a key vault for its apps.
inputs:
  tier: {type: string, default: Free}
  vm_size: {type: string, default: Standard_D2ds_v5}
  min_nodes: {type: number, default: 1}
  max_nodes: {type: number, default: 3}
  zones: {type: list(string), description: The zones that the nodes spread over., default: null}
  engineers_role:
    type: string
    description: What platform engineers may do in the cluster.
    default: Azure Kubernetes Service RBAC Reader
