description: A web page in the cluster, from a Helm chart.
inputs:
  replicas: {type: number, default: 1}
