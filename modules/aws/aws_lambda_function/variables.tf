variable "name" {
  description = "Name of the function, unique in its region. Changing it replaces the function."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w-]{1,64}$", var.name))
    error_message = "Write `name` as at most 64 letters, digits, hyphens and underscores."
  }
}

variable "description" {
  description = "What the function is for."
  type        = string
  default     = null
}

variable "filename" {
  description = "The code, as `!zip FOLDER` or as `!path FILE` for a committed archive. Lambda takes at most 50 MB in this way."
  type        = string
  default     = null

  validation {
    condition     = length(concat(var.filename[*], var.s3[*].key, var.image_uri[*])) == 1
    error_message = "Give the code as exactly one of `filename`, `s3` and `image_uri`."
  }
}

variable "s3" {
  description = <<-EOT
    The code, as an archive in a bucket (`bucket_name` or `bucket_id`) of the function's region. Only a new `key` or
    `version` deploys new code.
  EOT
  type = object({
    bucket_id = string
    key       = string
    version   = optional(string)
  })
  default = null
}

variable "image_uri" {
  description = "The code, as an image in ECR. Only a new URI deploys new code, so use a digest or a tag that never moves."
  type        = string
  default     = null
}

variable "runtime" {
  description = "The language of an archive, such as `python3.13` or `nodejs22.x`."
  type        = string
  default     = null

  validation {
    condition     = (var.runtime == null) == (var.image_uri != null) && (var.runtime == null) == (var.handler == null)
    error_message = "Write `runtime` and `handler` for an archive, and neither for an image."
  }
}

variable "handler" {
  description = "The function to call in an archive, such as `main.handle`."
  type        = string
  default     = null
}

variable "layers" {
  description = "ARNs of layers, each with its version."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = length(var.layers) <= (var.image_uri == null ? 5 : 0)
    error_message = "Write at most five `layers`, and none for an image."
  }
}

variable "architecture" {
  description = "`x86_64` or `arm64`."
  type        = string
  default     = "x86_64"
  nullable    = false

  validation {
    condition     = contains(["x86_64", "arm64"], var.architecture)
    error_message = "Write `architecture` as `x86_64` or `arm64`."
  }
}

variable "memory_size" {
  description = "Memory in MB, which also sets the share of CPU."
  type        = number
  default     = 128
  nullable    = false

  validation {
    condition     = var.memory_size >= 128 && var.memory_size <= 10240
    error_message = "Write `memory_size` from 128 to 10240."
  }
}

variable "ephemeral_storage" {
  description = "Size of `/tmp` in MB."
  type        = number
  default     = 512
  nullable    = false

  validation {
    condition     = var.ephemeral_storage >= 512 && var.ephemeral_storage <= 10240
    error_message = "Write `ephemeral_storage` from 512 to 10240."
  }
}

variable "timeout" {
  description = "Seconds after which a call is stopped."
  type        = number
  default     = 30
  nullable    = false

  validation {
    condition     = var.timeout >= 1 && var.timeout <= 900
    error_message = "Write `timeout` from 1 to 900."
  }
}

variable "reserved_concurrency" {
  description = "How many calls may run at once, which are also set aside for this function. 0 stops all calls."
  type        = number
  default     = null
}

variable "environment" {
  description = "Environment variables. Anyone who may read the function can read them, so pass a secret's ARN and not its value."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for name in keys(var.environment) : can(regex("^[A-Za-z]\\w+$", name))])
    error_message = "In `environment`, write each name as a letter, followed by letters, digits and underscores."
  }

  validation {
    condition     = !anytrue([for name in keys(var.environment) : can(regex("^(AWS_((DEFAULT_)?REGION|ACCESS_KEY(_ID)?|SECRET_ACCESS_KEY|SESSION_TOKEN|EXECUTION_ENV|LAMBDA_(FUNCTION_.+|LOG_(GROUP|STREAM)_NAME|RUNTIME_API))|LAMBDA_(TASK_ROOT|RUNTIME_DIR))$", name))])
    error_message = "In `environment`, leave out the variables that Lambda sets itself, such as `AWS_REGION`."
  }
}

variable "subnet_ids" {
  description = <<-EOT
    IDs of the private subnets in which the function runs, if it must reach a VPC. Write `subnet_names` instead for those
    that the repository manages.
  EOT
  type        = list(string)
  default     = []
  nullable    = false
}

variable "security_group_ids" {
  description = "IDs of its security groups in that VPC. Write `security_group_names` instead for those that the repository manages."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = (length(var.security_group_ids) == 0) == (length(var.subnet_ids) == 0)
    error_message = "Name both subnets and security groups, or neither."
  }
}

variable "inline_policies" {
  description = <<-EOT
    What the function may do, as JSON from `!json` or `!file`, keyed by name. The module itself allows its logs, network,
    tracing, `queues` and `streams`, though not the use of a queue's KMS key.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = length(setintersection(keys(var.inline_policies), ["lambda-runtime", "lambda-sources"])) == 0
    error_message = "In `inline_policies`, use names other than `lambda-runtime` and `lambda-sources`, which are the module's own."
  }
}

variable "policy_arns" {
  description = <<-EOT
    ARNs of managed policies for the role, keyed by a name of your choice. Write `policy_names` instead for those that the
    repository manages.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "permissions_boundary" {
  description = "ARN of the policy that caps what the role may do."
  type        = string
  default     = null
}

variable "role" {
  description = <<-EOT
    A role to use in place of the module's own; write `role_name` for one that the repository manages. The module adds no
    permission to it.
  EOT
  type = object({
    arn = string
  })
  default = null

  validation {
    condition     = var.role == null || (length(var.inline_policies) + length(var.policy_arns) == 0 && var.permissions_boundary == null)
    error_message = "With `role`, put `inline_policies`, `policy_arns` and `permissions_boundary` in the role's own entry."
  }
}

variable "queues" {
  description = <<-EOT
    Queues (`queue_name` or `queue_arn`) that the function works through, keyed by a name of your choice. Each needs a
    visibility timeout of at least `timeout`. With `report_item_failures`, only the messages that the function lists as
    failed return.
  EOT
  type = map(object({
    queue_arn            = string
    enabled              = optional(bool, true)
    batch_size           = optional(number, 10)
    batch_window_seconds = optional(number, 0)
    max_concurrency      = optional(number)
    report_item_failures = optional(bool, false)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for queue in var.queues : queue.batch_size >= 1 && queue.batch_size <= (queue.batch_window_seconds > 0 ? 10000 : 10) && coalesce(queue.max_concurrency, 2) >= 2])
    error_message = "In `queues`, write `batch_size` from 1 to 10, or to 10000 with `batch_window_seconds`, and `max_concurrency` from 2."
  }
}

variable "streams" {
  description = <<-EOT
    DynamoDB streams (`table_name` or `stream_arn`) whose changes the function gets, keyed by a name of your choice. A
    failing batch holds up its shard until it expires, or is dropped after `max_retries`.
  EOT
  type = map(object({
    stream_arn           = string
    enabled              = optional(bool, true)
    starting_position    = optional(string, "TRIM_HORIZON")
    batch_size           = optional(number, 100)
    max_retries          = optional(number, -1)
    report_item_failures = optional(bool, false)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for stream in var.streams : can(regex(":dynamodb:.+/stream/", stream.stream_arn))])
    error_message = "In `streams`, name a table that has a `stream_view_type`, or give the ARN of its stream."
  }

  validation {
    condition     = alltrue([for stream in var.streams : contains(["TRIM_HORIZON", "LATEST"], stream.starting_position)])
    error_message = "In `streams`, write `starting_position` as `TRIM_HORIZON` or `LATEST`."
  }
}

variable "topics" {
  description = "Topics (`topic_name` or `topic_arn`) whose messages call the function, keyed by a name of your choice."
  type = map(object({
    topic_arn     = string
    filter_policy = optional(string)
  }))
  default  = {}
  nullable = false
}

variable "invokers" {
  description = <<-EOT
    Other AWS services that may call the function for the resource `source_arn`, keyed by a name of your choice. The
    catalog's APIs and event rules need no entry here.
  EOT
  type = map(object({
    service        = string
    source_arn     = string
    source_account = optional(string)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for it in var.invokers : it.service != "s3.amazonaws.com" || it.source_account != null])
    error_message = "In `invokers`, add `source_account` for S3: a bucket's ARN names no account, and anyone may take the name of a deleted bucket."
  }
}

variable "tracing" {
  description = "Whether X-Ray traces a sample of the calls."
  type        = bool
  default     = false
  nullable    = false
}

variable "log_retention_days" {
  description = "Days for which logs are kept; 0 keeps them for ever."
  type        = number
  default     = 90
  nullable    = false

  validation {
    condition     = contains([0, 1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653], var.log_retention_days)
    error_message = "Write `log_retention_days` as a period that CloudWatch offers, such as 7, 14, 30, 90, 180, 365 or 731."
  }
}

variable "tags" {
  description = "Tags for the function, its role and its logs."
  type        = map(string)
  default     = {}
  nullable    = false
}
