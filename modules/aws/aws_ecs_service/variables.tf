variable "name" {
  description = <<-EOT
    Name of the service and its task definition. It also names the log group `/ecs/NAME` and the roles `NAME-task` and
    `NAME-execution`, so it must be unique in the account. Changing it replaces them all.
  EOT
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w-]{1,54}$", var.name))
    error_message = "Write `name` with at most 54 letters, digits, `_` and `-`."
  }
}

variable "cluster_arn" {
  description = <<-EOT
    ARN of a cluster that has the Fargate capacity providers. Write `cluster_name` instead for one that the repository
    manages.
  EOT
  type        = string
  nullable    = false
}

variable "subnet_ids" {
  description = <<-EOT
    IDs of the subnets of the tasks, which must reach the image and CloudWatch through NAT or endpoints. Write
    `subnet_names` instead for those that the repository manages.
  EOT
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.subnet_ids) >= 1
    error_message = "Give at least one subnet."
  }
}

variable "security_group_ids" {
  description = "IDs of the tasks' security groups. Write `security_group_names` instead for those that the repository manages."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.security_group_ids) >= 1 && length(var.security_group_ids) <= 5
    error_message = "Give one to five security groups."
  }
}

variable "image" {
  description = <<-EOT
    The container image, with its tag or digest. If a deploy job registers new revisions, give the entry `lifecycle:
    {ignore_changes: [task_definition]}`.
  EOT
  type        = string
  nullable    = false
}

variable "container_name" {
  description = "Name of the main container."
  type        = string
  default     = "app"
  nullable    = false
}

variable "command" {
  description = "Arguments in place of the image's own command."
  type        = list(string)
  default     = null
}

variable "port" {
  description = "The TCP port on which the container listens."
  type        = number
  default     = null
}

variable "environment" {
  description = "Environment variables. Whoever can read the task definition sees them, so put secrets in `secrets`."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "secrets" {
  description = <<-EOT
    Environment variables that ECS reads when a task starts, each from the ARN of a Secrets Manager secret or an SSM
    parameter. Add `:KEY::` to take one key of a JSON secret. Write `secret_names` instead for secrets that the repository
    manages. A running task does not see a secret rotate.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition = alltrue([
      for arn in var.secrets :
      can(regex("^arn:[^:]+:(secretsmanager|ssm):", arn))
    ])
    error_message = "Write each of `secrets` as the ARN of a secret or a parameter, and never as the secret's value."
  }
}

variable "secret_kms_key_arns" {
  description = <<-EOT
    ARNs of your own KMS keys that encrypt those secrets. Write `secret_kms_key_names` instead for those that the
    repository manages.
  EOT
  type        = list(string)
  default     = []
  nullable    = false
}

variable "sidecars" {
  description = "More containers in each task, keyed by name. The task stops when an `essential` one does."
  type = map(object({
    image       = string
    command     = optional(list(string))
    environment = optional(map(string), {})
    secrets     = optional(map(string), {})
    essential   = optional(bool, true)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = !contains(keys(var.sidecars), var.container_name)
    error_message = "Give each of `sidecars` another name than the main container's."
  }

  validation {
    condition = alltrue(flatten([
      for sidecar in var.sidecars : [for arn in sidecar.secrets : can(regex("^arn:[^:]+:(secretsmanager|ssm):", arn))]
    ]))
    error_message = "In `sidecars`, write each of `secrets` as the ARN of a secret or a parameter, and never as the secret's value."
  }
}

variable "volumes" {
  description = <<-EOT
    EFS file systems (`file_system_name` or `file_system_id`) that the main container mounts at `path`, keyed by name. The
    mount is encrypted, and signs in as the task role, so allow `elasticfilesystem:ClientMount` and `ClientWrite` in
    `inline_policies`.
  EOT
  type = map(object({
    file_system_id  = string
    path            = string
    access_point_id = optional(string)
    read_only       = optional(bool, false)
  }))
  default  = {}
  nullable = false
}

variable "cpu" {
  description = "Each task's CPU, in 1,024ths of a core."
  type        = number
  default     = 256
  nullable    = false

  validation {
    condition     = contains([256, 512, 1024, 2048, 4096, 8192, 16384], var.cpu)
    error_message = "Write `cpu` as 256, 512, 1024, 2048, 4096, 8192 or 16384."
  }
}

variable "memory" {
  description = "Each task's memory in MiB."
  type        = number
  default     = 512
  nullable    = false

  validation {
    condition = contains(lookup({
      256   = tolist([512, 1024, 2048])
      512   = range(1024, 4097, 1024)
      1024  = range(2048, 8193, 1024)
      2048  = range(4096, 16385, 1024)
      4096  = range(8192, 30721, 1024)
      8192  = range(16384, 61441, 4096)
      16384 = range(32768, 122881, 8192)
    }, var.cpu, []), var.memory)
    error_message = "Fargate does not offer this `memory` with this `cpu`. Two or four times `cpu` always works."
  }
}

variable "architecture" {
  description = "The image's processor: `X86_64` or `ARM64`."
  type        = string
  default     = "X86_64"
  nullable    = false

  validation {
    condition     = contains(["X86_64", "ARM64"], var.architecture)
    error_message = "Write `architecture` as `X86_64` or `ARM64`."
  }
}

variable "spot" {
  description = "Whether tasks run on spare capacity, which is cheaper and which AWS may take back at two minutes' notice."
  type        = bool
  default     = false
  nullable    = false
}

variable "min_tasks" {
  description = "The fewest tasks that run."
  type        = number
  default     = 1
  nullable    = false

  validation {
    condition     = var.min_tasks >= 0
    error_message = "Write `min_tasks` as 0 or more."
  }
}

variable "max_tasks" {
  description = "The most tasks that run; `min_tasks` by default. Between the two, the number follows the load."
  type        = number
  default     = null

  validation {
    condition     = coalesce(var.max_tasks, var.min_tasks) >= var.min_tasks
    error_message = "Write `max_tasks` as `min_tasks` or more."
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

variable "load_balancer" {
  description = <<-EOT
    The target group that sends requests to `port`. Write `lb_name` for a balancer that has one group of the type `ip`, or
    else `target_group_arn: !ref aws_lb.NAME.target_group_arns.KEY`. A new task may fail health checks for
    `grace_seconds`.
  EOT
  type = object({
    target_group_arn = string
    grace_seconds    = optional(number, 60)
  })
  default = null

  validation {
    condition     = var.load_balancer == null || var.port != null
    error_message = "Add `port`, to which the load balancer sends requests."
  }

  validation {
    condition = alltrue([
      for it in var.load_balancer[*] :
      it.target_group_arn != null
    ])
    error_message = "`lb_name` needs a balancer with exactly one target group of the type `ip`: write `target_group_arn: !ref aws_lb.NAME.target_group_arns.KEY` instead."
  }
}

variable "inline_policies" {
  description = "What the containers may do: policies as JSON, from `!json` or `!file`, keyed by name."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = !contains(keys(var.inline_policies), "ecs-exec")
    error_message = "The module keeps the name `ecs-exec` for `enable_exec`: give that policy another key."
  }
}

variable "policy_arns" {
  description = <<-EOT
    ARNs of managed policies for the containers, keyed by a name of your choice. Write `policy_names` instead for those
    that the repository manages.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "permissions_boundary" {
  description = "ARN of the policy that caps what both roles may do."
  type        = string
  default     = null
}

variable "enable_exec" {
  description = "Whether `aws ecs execute-command` can open a shell in a task."
  type        = bool
  default     = false
  nullable    = false
}

variable "wait_for_steady_state" {
  description = <<-EOT
    Whether the apply waits for the deployment. Otherwise it ends once the deployment has begun, and a rollback shows as
    drift.
  EOT
  type        = bool
  default     = false
  nullable    = false
}

variable "log_retention_days" {
  description = "Days for which the containers' logs are kept, or 0 for ever."
  type        = number
  default     = 30
  nullable    = false

  validation {
    condition     = contains([0, 1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653], var.log_retention_days)
    error_message = "Write `log_retention_days` as a period that CloudWatch offers, such as 7, 14, 30, 90, 365 or 731, or 0 for ever."
  }
}

variable "tags" {
  description = "Tags for the service, its tasks and everything made with it."
  type        = map(string)
  default     = {}
  nullable    = false
}
