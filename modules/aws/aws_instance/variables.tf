variable "name" {
  description = "Name of the machine, which becomes its `Name` tag."
  type        = string
  nullable    = false
}

variable "ami" {
  description = <<-EOT
    ID of the image. Changing it replaces the machine, so give the entry `lifecycle: {ignore_changes: [ami]}` if a lookup
    finds the newest one.
  EOT
  type        = string
  nullable    = false

  validation {
    condition     = startswith(var.ami, "ami-")
    error_message = "Write `ami` as an ID, such as ami-0a1b2c3d4e5f67890, or as a `!ref` to a `data.aws_ami` entry."
  }
}

variable "instance_type" {
  description = "Size of the machine, such as `t3.small`. Changing it restarts the machine."
  type        = string
  nullable    = false
}

variable "subnet_id" {
  description = <<-EOT
    ID of the subnet. Write `subnet_name` instead for one that the repository manages. Changing it replaces the machine,
    and `volumes` cannot follow it to another zone.
  EOT
  type        = string
  nullable    = false
}

variable "security_group_ids" {
  description = "IDs of the machine's security groups. Write `security_group_names` instead for those that the repository manages."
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
  description = <<-EOT
    A script or a cloud-init document for the first start, as from `!file`. It is no place for secrets. Changing it
    restarts the machine, and does not run it again.
  EOT
  type        = string
  default     = null
}

variable "disk_size" {
  description = "Size of the root disk in GiB; the image's by default. It can only grow."
  type        = number
  default     = null
}

variable "volumes" {
  description = <<-EOT
    More disks, keyed by name, each with its `size` in GiB and a `device_name` such as `/dev/sdf`. They outlive a
    replacement of the machine within its zone. Removing one stops the machine, which you must then start.
  EOT
  type = map(object({
    device_name = string
    size        = number
    type        = optional(string, "gp3")
    iops        = optional(number)
    throughput  = optional(number)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = length(distinct([for volume in var.volumes : volume.device_name])) == length(var.volumes)
    error_message = "Give each of `volumes` a `device_name` of its own."
  }

  validation {
    condition = alltrue([
      for volume in var.volumes :
      volume.iops != null if startswith(volume.type, "io")
    ])
    error_message = "In `volumes`, give `iops` for the types `io1` and `io2`."
  }
}

variable "kms_key_arn" {
  description = <<-EOT
    ARN of the KMS key that encrypts the disks; the account's default key otherwise. Changing it replaces the machine and
    its disks.
  EOT
  type        = string
  default     = null

  validation {
    condition     = var.kms_key_arn == null || can(regex("^arn:[^:]+:kms:.+:key/", var.kms_key_arn))
    error_message = "Write `kms_key_name`, or `kms_key_arn` as a key's full ARN. AWS reports the key in that form, whatever it was given."
  }
}

variable "private_ip" {
  description = "A fixed address in the subnet. Changing it replaces the machine."
  type        = string
  default     = null
}

variable "elastic_ip" {
  description = "Whether the machine gets a fixed public address. Its subnet must route to an internet gateway."
  type        = bool
  default     = false
  nullable    = false
}

variable "metadata_hop_limit" {
  description = "How many network hops may reach the machine's credentials. Containers on a bridge need 2."
  type        = number
  default     = 1
  nullable    = false
}

variable "deletion_protection" {
  description = "Whether AWS refuses to terminate the machine."
  type        = bool
  default     = false
  nullable    = false
}

variable "tags" {
  description = "Tags for the machine, its disks and its address."
  type        = map(string)
  default     = {}
  nullable    = false
}
