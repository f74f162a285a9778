variable "name" {
  description = "Name of the cluster, unique in its region. Changing it replaces the cluster."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9][\\w-]{0,55}$", var.name))
    error_message = "Write `name` with at most 56 letters, digits, `_` and `-`, starting with a letter or digit."
  }
}

variable "kubernetes_version" {
  description = "Version of Kubernetes, such as `1.35`. It can rise by one minor version at a time."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^1\\.[0-9]{2}$", var.kubernetes_version))
    error_message = "Write `kubernetes_version` with no patch number, such as 1.35."
  }
}

variable "subnet_ids" {
  description = <<-EOT
    IDs of subnets in two or more zones, for the control plane. Later ones must be in the same zones. Write `subnet_names`
    instead for those that the repository manages.
  EOT
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.subnet_ids) >= 2
    error_message = "Give at least two subnets, in different zones."
  }
}

variable "security_group_ids" {
  description = <<-EOT
    IDs of security groups that admit the API's clients on port 443. Nodes need none. Write `security_group_names` instead
    for those that the repository manages.
  EOT
  type        = list(string)
  default     = []
  nullable    = false
}

variable "kms_key_arn" {
  description = <<-EOT
    ARN of the KMS key that encrypts secrets. Write `kms_key_name` instead for one that the repository manages. The key
    can never change, and deleting it destroys the cluster.
  EOT
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^arn:[^:]+:kms:.+:key/", var.kms_key_arn))
    error_message = "Write `kms_key_name`, or `kms_key_arn` as a key's full ARN. AWS reports the key in that form, whatever it was given."
  }
}

variable "public_access_cidr_blocks" {
  description = <<-EOT
    Ranges on the internet that may reach the API. With none, only the VPC can, so a stack that installs into the cluster
    needs a runner there. With any, Trivy's `AWS-0040` needs a waiver.
  EOT
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition = alltrue([
      for block in var.public_access_cidr_blocks :
      can(cidrnetmask(block))
    ])
    error_message = "Write each of `public_access_cidr_blocks` like 192.0.2.0/24 (/32 for one address)."
  }
}

variable "service_cidr_block" {
  description = "The private range of Kubernetes services, from /12 to /24, outside the VPC's. Changing it replaces the cluster."
  type        = string
  default     = null
}

variable "access" {
  description = <<-EOT
    Who may use the cluster, keyed by a name of your choice. Each is a role (`role_name` or `principal_arn`) with one of
    EKS's access policies, such as `AmazonEKSClusterAdminPolicy` or `AmazonEKSViewPolicy`, or with `kubernetes_groups`.
    `namespaces` limits the policy. The role that makes the cluster gets no access unless it is listed.
  EOT
  type = map(object({
    principal_arn     = string
    policy            = optional(string)
    namespaces        = optional(set(string))
    kubernetes_groups = optional(set(string), [])
  }))
  default  = {}
  nullable = false

  validation {
    condition = alltrue([
      for it in var.access :
      it.policy == null ? length(it.kubernetes_groups) > 0 && it.namespaces == null : can(regex("^Amazon[A-Za-z]+$", it.policy))
    ])
    error_message = "Give each of `access` a `policy` by name, such as `AmazonEKSViewPolicy`, or `kubernetes_groups`. `namespaces` needs a `policy`."
  }

  validation {
    condition     = length(distinct([for it in var.access : it.principal_arn])) == length(var.access)
    error_message = "EKS takes one entry for each role: list each role once in `access`."
  }
}

variable "addons" {
  description = <<-EOT
    Add-ons that EKS manages, keyed by name. One with no `version` keeps the version that it first got. `configuration` is
    JSON, from `!json`. An add-on that cannot start without nodes, such as `coredns`, belongs in a
    `resource.aws_eks_addon` entry that depends on a node group.
  EOT
  type = map(object({
    version       = optional(string)
    configuration = optional(string)
  }))
  default  = { vpc-cni = {}, kube-proxy = {}, eks-pod-identity-agent = {} }
  nullable = false
}

variable "pod_identities" {
  description = <<-EOT
    Roles (`role_name` or `role_arn`) for the pods of a service account, keyed by a name of your choice. Each role must
    trust `pods.eks.amazonaws.com`.
  EOT
  type = map(object({
    namespace       = string
    service_account = string
    role_arn        = string
  }))
  default  = {}
  nullable = false

  validation {
    condition     = length(var.pod_identities) == 0 || contains(keys(var.addons), "eks-pod-identity-agent")
    error_message = "`pod_identities` need their agent: add `eks-pod-identity-agent` to `addons`."
  }
}

variable "log_types" {
  description = "The control plane's logs that go to CloudWatch."
  type        = set(string)
  default     = ["api", "audit", "authenticator", "controllerManager", "scheduler"]
  nullable    = false
}

variable "log_retention_days" {
  description = "Days for which those logs are kept, or 0 for ever."
  type        = number
  default     = 90
  nullable    = false

  validation {
    condition     = contains([0, 1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653], var.log_retention_days)
    error_message = "Write `log_retention_days` as a period that CloudWatch offers, such as 7, 14, 30, 90, 365 or 731, or 0 for ever."
  }
}

variable "deletion_protection" {
  description = "Whether AWS refuses to delete the cluster. Turn it off, and apply that, before you remove the entry."
  type        = bool
  default     = true
  nullable    = false
}

variable "iam_role_name" {
  description = <<-EOT
    Name of the role that the module makes for the cluster; `NAME-cluster` by default. To import a cluster, give its
    role's name. Changing it replaces the cluster.
  EOT
  type        = string
  default     = null
}

variable "permissions_boundary" {
  description = "ARN of the policy that caps what that role may do."
  type        = string
  default     = null
}

variable "tags" {
  description = "Tags for the cluster and everything made with it."
  type        = map(string)
  default     = {}
  nullable    = false
}
