description: One exact version of a Helm chart in a cluster, which is rolled back if it does not become ready.
category: containers
references:
  namespace_name: {module: kubernetes_namespace_v1, output: name, input: namespace}
