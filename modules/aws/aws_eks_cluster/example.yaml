aws_kms_key:
  kubernetes: {description: Encrypts the cluster's secrets}
aws_eks_cluster:
  main:
    kubernetes_version: "1.35"
    subnet_names: [app, app-b]
    kms_key_name: kubernetes
    access:
      deploy: {role_name: deploy, policy: AmazonEKSEditPolicy, namespaces: [shop]}
