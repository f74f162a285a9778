# The provider needs settings: see docs/other-providers.md.
kubernetes_namespace_v1:
  - name: shop
    ingress: {from_namespaces: [gateway]}
    quota: {requests.cpu: 8, requests.memory: 16Gi}
    container_defaults:
      requests: {cpu: 100m, memory: 128Mi}
    access:
      developers: {cluster_role: view, groups: [developers@example.com]}
