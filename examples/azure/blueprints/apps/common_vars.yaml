# The cluster is private, so this needs a runner in the hub that has kubelogin. The plan identity must be able to
# read the cluster's secrets, where Helm keeps releases, and the apply identity must be a cluster admin.
runner: !sub "azure-${yiac.env}-hub"

providers:
  helm:
    source: hashicorp/helm
    version: 3.1.2
    kubernetes: !ref cluster:azurerm_kubernetes_cluster.main.kubernetes
