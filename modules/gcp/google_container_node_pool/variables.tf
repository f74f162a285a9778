variable "name" {
  description = "Name of the pool. Changing it replaces the pool."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z]([a-z0-9-]{0,38}[a-z0-9])?$", var.name))
    error_message = "Write `name` with at most 40 lower-case letters, digits and hyphens, starting with a letter."
  }

  validation {
    condition     = var.name != "default-pool"
    error_message = "Choose another `name`: the provider deletes a pool called `default-pool` when it updates the cluster."
  }
}

variable "cluster" {
  description = <<-EOT
    The cluster, and the email of the account that its nodes run as. Write `cluster_name` instead for one that the
    repository manages.
  EOT
  type = object({
    name            = string
    location        = string
    service_account = string
  })
  nullable = false
}

variable "node_locations" {
  description = "Zones of the nodes; the cluster's by default."
  type        = set(string)
  default     = null
}

variable "machine_type" {
  description = "Size of each node. Changing it replaces the nodes one after another."
  type        = string
  default     = "e2-standard-2"
  nullable    = false
}

variable "min_nodes_per_zone" {
  description = "Fewest nodes in each zone. A regional cluster has three zones by default."
  type        = number
  default     = 1
  nullable    = false
}

variable "max_nodes_per_zone" {
  description = "Most nodes in each zone."
  type        = number
  default     = 3
  nullable    = false

  validation {
    condition     = var.max_nodes_per_zone >= max(1, var.min_nodes_per_zone)
    error_message = "Write a `max_nodes_per_zone` of at least 1, and at least `min_nodes_per_zone`."
  }
}

variable "max_surge" {
  description = "Extra nodes in each zone during an upgrade."
  type        = number
  default     = 1
  nullable    = false

  validation {
    condition     = var.max_surge >= 1
    error_message = "Write a `max_surge` of at least 1, or no node could be upgraded."
  }
}

variable "spot" {
  description = "Whether nodes are cheaper ones that Google may take back at any time. Changing it replaces the pool."
  type        = bool
  default     = false
  nullable    = false
}

variable "disk_size_gb" {
  description = "Size of each node's disk."
  type        = number
  default     = 100
  nullable    = false
}

variable "disk_type" {
  description = "Type of that disk, such as `pd-ssd`; by default, the one that suits `machine_type`."
  type        = string
  default     = null
}

variable "node_labels" {
  description = "Kubernetes labels of the nodes."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "node_taints" {
  description = "Taints of the nodes, by key."
  type = map(object({
    value  = optional(string, "true")
    effect = optional(string, "NO_SCHEDULE")
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for taint in var.node_taints : contains(["NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE"], taint.effect)])
    error_message = "Write each `effect` of `node_taints` as `NO_SCHEDULE`, `PREFER_NO_SCHEDULE` or `NO_EXECUTE`."
  }
}

variable "tags" {
  description = "Network tags of the nodes, for firewall rules."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "labels" {
  description = "Labels for the nodes' machines."
  type        = map(string)
  default     = {}
  nullable    = false
}
