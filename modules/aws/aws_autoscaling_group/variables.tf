variable "name" {
  description = "Name of the group and its launch template, unique in the region. Changing it replaces the group."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w()./-]{3,125}$", var.name))
    error_message = "Write `name` with 3 to 125 letters, digits and `_()./-`."
  }
}

variable "ami" {
  description = "ID of the image. Choose one release: a lookup of the newest would replace the machines whenever another appears."
  type        = string
  nullable    = false

  validation {
    condition     = startswith(var.ami, "ami-")
    error_message = "Write `ami` as an ID, such as ami-0a1b2c3d4e5f67890, or as a `!ref` to a `data.aws_ami` entry."
  }
}

variable "root_device_name" {
  description = <<-EOT
    The image's root device, such as `/dev/xvda`. Without it, each plan looks the image up, and fails once that is
    deregistered.
  EOT
  type        = string
  default     = null
}

variable "instance_types" {
  description = "Machine sizes, in order of preference. Give several for Spot."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.instance_types) > 0
    error_message = "Give at least one of `instance_types`."
  }
}

variable "subnet_ids" {
  description = "IDs of the machines' subnets. Write `subnet_names` instead for those that the repository manages."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.subnet_ids) >= 1
    error_message = "Give at least one subnet."
  }
}

variable "security_group_ids" {
  description = "IDs of the machines' security groups. Write `security_group_names` instead for those that the repository manages."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.security_group_ids) >= 1 && length(var.security_group_ids) <= 5
    error_message = "Give one to five security groups."
  }
}

variable "iam_instance_profile" {
  description = <<-EOT
    Name of the instance profile. Write `instance_profile_name` instead to name an `aws_iam_role` entry, which must have
    `instance_profile: true`.
  EOT
  type        = string
  default     = null
}

variable "key_name" {
  description = "Name of an EC2 key pair for SSH. Session Manager needs none."
  type        = string
  default     = null
}

variable "user_data" {
  description = "A script or a cloud-init document for each machine's first start, as from `!file`. It is no place for secrets."
  type        = string
  default     = null
}

variable "min_size" {
  description = "The fewest machines that run."
  type        = number
  default     = 1
  nullable    = false

  validation {
    condition     = var.min_size >= 0
    error_message = "Write `min_size` as 0 or more."
  }
}

variable "max_size" {
  description = "The most machines that run; `min_size` by default. Between the two, the number follows the load."
  type        = number
  default     = null

  validation {
    condition     = coalesce(var.max_size, var.min_size) >= var.min_size
    error_message = "Write `max_size` as `min_size` or more."
  }
}

variable "target_cpu_percent" {
  description = "The average use of CPU at which scaling aims."
  type        = number
  default     = 60
  nullable    = false

  validation {
    condition     = var.target_cpu_percent > 0 && var.target_cpu_percent <= 100
    error_message = "Write `target_cpu_percent` from 1 to 100."
  }
}

variable "spot_percent" {
  description = "The share of machines that are spare capacity, which AWS may take back."
  type        = number
  default     = 0
  nullable    = false

  validation {
    condition     = var.spot_percent >= 0 && var.spot_percent <= 100
    error_message = "Write `spot_percent` from 0 to 100."
  }
}

variable "target_group_arns" {
  description = <<-EOT
    ARNs of target groups of the type `instance`, whose health checks then count too. Write `lb_names` instead for
    balancers that have one such group each.
  EOT
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition = alltrue([
      for arn in var.target_group_arns :
      arn != null
    ])
    error_message = "`lb_names` needs balancers with exactly one target group of the type `instance`: list `!ref aws_lb.NAME.target_group_arns.KEY` in `target_group_arns` instead."
  }
}

variable "warmup_seconds" {
  description = "How long a new machine has before its health and its load count."
  type        = number
  default     = 300
  nullable    = false
}

variable "replace_on_change" {
  description = "Whether a change to the template replaces the running machines. The apply does not wait for that."
  type        = bool
  default     = true
  nullable    = false
}

variable "disk_size" {
  description = "Size of each root disk in GiB; the image's by default."
  type        = number
  default     = null
}

variable "kms_key_arn" {
  description = <<-EOT
    ARN of the KMS key that encrypts the disks; the account's default key otherwise. Its policy must admit the role
    `AWSServiceRoleForAutoScaling`, or no machine starts.
  EOT
  type        = string
  default     = null
}

variable "metadata_hop_limit" {
  description = "How many network hops may reach the machine's credentials. Containers on a bridge need 2."
  type        = number
  default     = 1
  nullable    = false
}

variable "tags" {
  description = "Tags for the group, its template, its machines and their disks."
  type        = map(string)
  default     = {}
  nullable    = false
}
