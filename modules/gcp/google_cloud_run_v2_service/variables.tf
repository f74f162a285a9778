variable "name" {
  description = "Name of the service. Changing it replaces the service, and its URL."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z]([a-z0-9-]{0,47}[a-z0-9])?$", var.name))
    error_message = "Write `name` with at most 49 lower-case letters, digits and hyphens, starting with a letter."
  }
}

variable "description" {
  description = "What the service is for."
  type        = string
  default     = null
}

variable "location" {
  description = "Region. Changing it replaces the service."
  type        = string
  nullable    = false
}

variable "image" {
  description = "Image to run. If a deploy job sets it, add `lifecycle: {ignore_changes: [image]}`."
  type        = string
  nullable    = false
}

variable "command" {
  description = "Replaces the image's entry point."
  type        = list(string)
  default     = null
}

variable "args" {
  description = "Replaces the image's arguments."
  type        = list(string)
  default     = null
}

variable "port" {
  description = "Port on which the container listens. It gets this as `PORT`."
  type        = number
  default     = 8080
  nullable    = false
}

variable "service_account" {
  description = <<-EOT
    Email of the account that the service runs as. Write `service_account_name` instead for one that the repository
    manages.
  EOT
  type        = string
  nullable    = false
}

variable "env" {
  description = "Environment variables that are not secret."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = length(setintersection(keys(var.env), ["PORT", "K_SERVICE", "K_REVISION", "K_CONFIGURATION"])) == 0
    error_message = "Cloud Run sets `PORT`, `K_SERVICE`, `K_REVISION` and `K_CONFIGURATION` itself: remove them from `env`."
  }
}

variable "secrets" {
  description = <<-EOT
    Environment variables from Secret Manager. Write `secret_name` for a secret that the repository manages. It must
    have a value, and the service's account needs `roles/secretmanager.secretAccessor` on it.
  EOT
  type = map(object({
    secret_id = string
    version   = optional(string, "latest")
  }))
  default  = {}
  nullable = false

  validation {
    condition     = length(setintersection(keys(var.secrets), keys(var.env))) == 0
    error_message = "Put each variable in `env` or in `secrets`, not both."
  }
}

variable "cpu" {
  description = "CPUs of each instance."
  type        = string
  default     = "1"
  nullable    = false
}

variable "memory" {
  description = "Memory of each instance."
  type        = string
  default     = "512Mi"
  nullable    = false

  validation {
    condition     = can(regex("^[0-9]+(Mi|Gi|M|G)$", var.memory))
    error_message = "Write `memory` with its unit, such as `512Mi` or `2Gi`."
  }
}

variable "cpu_idle" {
  description = "Whether an instance gets, and pays for, CPU only while it serves a request."
  type        = bool
  default     = true
  nullable    = false
}

variable "min_instances" {
  description = "Instances that stay ready when there are no requests."
  type        = number
  default     = 0
  nullable    = false
}

variable "max_instances" {
  description = "Most instances that run at once."
  type        = number
  default     = 10
  nullable    = false

  validation {
    condition     = var.max_instances >= max(1, var.min_instances)
    error_message = "Write a `max_instances` of at least 1, and at least `min_instances`."
  }
}

variable "concurrency" {
  description = "Most requests that one instance serves at once; Google's choice by default."
  type        = number
  default     = null
}

variable "timeout_seconds" {
  description = "Longest time for one request."
  type        = number
  default     = 300
  nullable    = false

  validation {
    condition     = var.timeout_seconds >= 1 && var.timeout_seconds <= 3600
    error_message = "Write `timeout_seconds` from 1 to 3600."
  }
}

variable "health_check_path" {
  description = "Path that must answer before an instance gets requests, and for as long as it runs."
  type        = string
  default     = null
}

variable "ingress" {
  description = <<-EOT
    Where requests may come from: `internal` for the project's networks, `load_balancer` for those and Google's load
    balancers, or `all`.
  EOT
  type        = string
  default     = "internal"
  nullable    = false

  validation {
    condition     = contains(["internal", "load_balancer", "all"], var.ingress)
    error_message = "Write `ingress` as `internal`, `load_balancer` or `all`."
  }
}

variable "allow_unauthenticated" {
  description = <<-EOT
    Whether callers need no Google identity. With `ingress: all`, anyone on the internet can then call the service,
    and `public_access` needs a waiver.
  EOT
  type        = bool
  default     = false
  nullable    = false
}

variable "invokers" {
  description = <<-EOT
    Who may call the service, keyed by name, as members such as `group:team@example.com`. Write `invoker_names` instead
    for service accounts that the repository manages.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "vpc_access" {
  description = <<-EOT
    The subnetwork, of /26 or wider, through which the service reaches private addresses, or with `all_traffic` every
    address. Write `subnetwork_name` for one that the repository manages. `tags` are for firewall rules.
  EOT
  type = object({
    subnetwork  = string
    all_traffic = optional(bool, false)
    tags        = optional(list(string))
  })
  default = null
}

variable "sidecars" {
  description = <<-EOT
    More containers in each instance, keyed by name, such as a proxy. The main container waits for those that have a
    `startup_probe`. The provider cannot remove a sidecar's probe, only change it.
  EOT
  type = map(object({
    image  = string
    args   = optional(list(string))
    cpu    = optional(string, "1")
    memory = optional(string, "256Mi")
    startup_probe = optional(object({
      path = string
      port = number
    }))
  }))
  default  = {}
  nullable = false

  validation {
    condition     = !contains(keys(var.sidecars), "app")
    error_message = "The main container is called `app`: give this one of `sidecars` another name."
  }
}

variable "labels" {
  description = "Labels for the service."
  type        = map(string)
  default     = {}
  nullable    = false
}
