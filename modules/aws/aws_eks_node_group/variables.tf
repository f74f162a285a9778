variable "name" {
  description = "Name of the group, unique in its cluster. Changing it replaces the group."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9][\\w-]{0,62}$", var.name))
    error_message = "Write `name` with at most 63 letters, digits, `_` and `-`, starting with a letter or digit."
  }
}

variable "cluster" {
  description = <<-EOT
    The cluster, with its version and the security group that EKS made for it. Write `cluster_name` instead for one that
    the repository manages.
  EOT
  type = object({
    name              = string
    version           = string
    security_group_id = string
  })
  nullable = false
}

variable "subnet_ids" {
  description = <<-EOT
    IDs of the nodes' subnets, which must reach EKS and ECR through NAT or endpoints. Write `subnet_names` instead for
    those that the repository manages.
  EOT
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.subnet_ids) >= 1
    error_message = "Give at least one subnet."
  }
}

variable "security_group_ids" {
  description = <<-EOT
    IDs of security groups beside the cluster's own. Write `security_group_names` instead for those that the repository
    manages.
  EOT
  type        = list(string)
  default     = []
  nullable    = false
}

variable "instance_types" {
  description = "Machine sizes, in order of preference. Changing them replaces the group."
  type        = list(string)
  default     = ["m7i.large"]
  nullable    = false

  validation {
    condition     = length(var.instance_types) > 0
    error_message = "Give at least one of `instance_types`."
  }
}

variable "ami_type" {
  description = "The image, such as `AL2023_ARM_64_STANDARD` or `AL2023_x86_64_NVIDIA`. Changing it replaces the group."
  type        = string
  default     = "AL2023_x86_64_STANDARD"
  nullable    = false

  validation {
    condition     = startswith(var.ami_type, "AL2023_")
    error_message = "Write an `ami_type` that starts with `AL2023_`. Other systems have other disks, so write a `resource.aws_eks_node_group` entry for them."
  }
}

variable "spot" {
  description = "Whether nodes are spare capacity, which AWS may take back. Changing it replaces the group."
  type        = bool
  default     = false
  nullable    = false
}

variable "size" {
  description = <<-EOT
    How many nodes run. If an autoscaler owns that, give the entry `lifecycle: {ignore_changes:
    ["scaling_config[0].desired_size"]}`.
  EOT
  type        = number
  default     = 2
  nullable    = false

  validation {
    condition     = var.size >= 0
    error_message = "Write `size` as 0 or more."
  }
}

variable "min_size" {
  description = "The fewest nodes that an autoscaler may leave; `size` by default."
  type        = number
  default     = null

  validation {
    condition     = coalesce(var.min_size, var.size) <= var.size
    error_message = "Write `min_size` as `size` or less."
  }
}

variable "max_size" {
  description = "The most nodes that an autoscaler may start; `size` by default."
  type        = number
  default     = null

  validation {
    condition     = var.max_size == null ? true : var.max_size >= max(var.size, 1)
    error_message = "Write `max_size` as `size` or more, and at least 1."
  }
}

variable "max_unavailable" {
  description = "How many nodes an update replaces at once."
  type        = number
  default     = 1
  nullable    = false
}

variable "kubernetes_version" {
  description = "Version of Kubernetes, to hold the nodes behind the cluster's."
  type        = string
  default     = null
}

variable "release_version" {
  description = "Release of the image. Without one, nodes get the newest release only when their Kubernetes version changes."
  type        = string
  default     = null
}

variable "disk_size" {
  description = "Size of each node's disk in GiB."
  type        = number
  default     = 50
  nullable    = false

  validation {
    condition     = var.disk_size >= 20
    error_message = "Write `disk_size` as 20 or more, which the image needs."
  }
}

variable "kms_key_arn" {
  description = <<-EOT
    ARN of the KMS key that encrypts the disks; the account's default key otherwise. Its policy must admit the role
    `AWSServiceRoleForAutoScaling`, or no machine starts.
  EOT
  type        = string
  default     = null
}

variable "node_labels" {
  description = "Kubernetes labels of the nodes."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "taints" {
  description = "Kubernetes taints, keyed by their key. `effect` is `NO_SCHEDULE`, `PREFER_NO_SCHEDULE` or `NO_EXECUTE`."
  type = map(object({
    value  = optional(string)
    effect = optional(string, "NO_SCHEDULE")
  }))
  default  = {}
  nullable = false

  validation {
    condition = alltrue([
      for taint in var.taints :
      contains(["NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE"], taint.effect)
    ])
    error_message = "In `taints`, write `effect` as `NO_SCHEDULE`, `PREFER_NO_SCHEDULE` or `NO_EXECUTE`."
  }
}

variable "aws_managed_policies" {
  description = "More of AWS's own policies for the nodes' role, by name, such as `AmazonSSMManagedInstanceCore`."
  type        = set(string)
  default     = []
  nullable    = false
}

variable "iam_role_name" {
  description = "Name of the role that the module makes for the nodes; `CLUSTER-NAME-node` by default. Changing it replaces the group."
  type        = string
  default     = null

  validation {
    condition     = length(coalesce(var.iam_role_name, "${var.cluster.name}-${var.name}-node")) <= 64
    error_message = "A role's name has at most 64 characters: write a shorter one as `iam_role_name`."
  }
}

variable "permissions_boundary" {
  description = "ARN of the policy that caps what that role may do."
  type        = string
  default     = null
}

variable "tags" {
  description = "Tags for the group, its machines and everything made with it."
  type        = map(string)
  default     = {}
  nullable    = false
}
