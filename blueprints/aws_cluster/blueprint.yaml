description: >-
  An EKS cluster with a private API, its key, its nodes and its managed add-ons. It needs an `aws_network` stack in its
  environment.
inputs:
  name:
    type: string
    description: Names the cluster and its parts.
    default: !sub "${yiac.env}-${yiac.stack}"
  kubernetes_version: {type: string, description: "The version of Kubernetes, such as 1.35. The nodes follow it."}
  network: {type: string, description: The stack that uses `aws_network`., default: network}
  access:
    description: The roles that may use the cluster, by a name of your choice. No other role can, so list at least one.
    type: |
      map(object({
        principal_arn = string
        policy        = optional(string, "AmazonEKSViewPolicy")
        namespaces    = optional(list(string))
      }))
  public_access_cidrs:
    type: list(string)
    description: Ranges on the internet that may reach the API. With none, only the VPC can.
    default: []
  node_groups:
    description: The groups of nodes, by name. Changing a group's machines replaces it, so add its successor first.
    type: |
      map(object({
        instance_types = optional(list(string), ["m7i.large"])
        size           = optional(number, 2)
        spot           = optional(bool, false)
        labels         = optional(map(string), {})
      }))
    default: {general: {}}
  deletion_protection: {type: bool, description: Turn this off before you remove the stack., default: true}
