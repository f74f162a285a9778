variable "name" {
  description = "Name of the namespace. Changing it replaces the namespace, and deletes all that is in it."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$", var.name)) && !startswith(var.name, "kube-")
    error_message = "Write `name` with at most 63 lower-case letters, digits and hyphens, not starting with `kube-`."
  }
}

variable "pod_security" {
  description = "The Pod Security Standard that pods must meet."
  type        = string
  default     = "baseline"
  nullable    = false

  validation {
    condition     = contains(["restricted", "baseline", "privileged"], var.pod_security)
    error_message = "Write `pod_security` as `restricted`, `baseline` or `privileged`."
  }
}

variable "ingress" {
  description = <<-EOT
    Who may connect to its pods, beside each other, if the cluster enforces network policies. List an ingress
    controller's namespace, or the ranges of a load balancer or of a control plane that calls webhooks. `isolated:
    false` admits all.
  EOT
  type = object({
    isolated        = optional(bool, true)
    from_namespaces = optional(set(string), [])
    from_ranges     = optional(set(string), [])
  })
  default  = {}
  nullable = false

  validation {
    condition     = var.ingress.isolated || length(var.ingress.from_namespaces) + length(var.ingress.from_ranges) == 0
    error_message = "`ingress.isolated: false` admits everyone: remove it, or the lists beside it."
  }

  validation {
    condition     = alltrue([for range in var.ingress.from_ranges : can(cidrhost(range, 0))])
    error_message = "Write each of `ingress.from_ranges` as a range, such as 10.0.0.0/24."
  }
}

variable "quota" {
  description = <<-EOT
    Limits on the whole namespace, such as `requests.cpu: 8`. With a quota on CPU or memory, a pod must state its needs
    or get them from `container_defaults`.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "container_defaults" {
  description = "Requests and limits for containers that state none, such as `requests: {cpu: 100m}`."
  type = object({
    requests = optional(map(string), {})
    limits   = optional(map(string), {})
  })
  default = null
}

variable "access" {
  description = "Grants inside the namespace, keyed by name. `cluster_role` is one such as `view`, `edit` or `admin`."
  type = map(object({
    cluster_role = string
    groups       = optional(list(string), [])
    users        = optional(list(string), [])
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for grant in var.access : length(grant.groups) + length(grant.users) > 0])
    error_message = "Give each of `access` some `groups` or `users`."
  }
}

variable "annotations" {
  description = "Annotations for the namespace."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "labels" {
  description = "Labels for the namespace."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for value in var.labels : can(regex("^([A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?)?$", value))])
    error_message = "Write each value of `labels` and `common_tags` with at most 63 letters, digits and `._-`, or override it in `labels`."
  }
}
