variable "name" {
  description = "Name of the cluster. Changing it replaces the cluster."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z]([a-z0-9-]{0,38}[a-z0-9])?$", var.name))
    error_message = "Write `name` with at most 40 lower-case letters, digits and hyphens, starting with a letter."
  }
}

variable "location" {
  description = "A region, or a zone for a cluster whose control plane has one replica. Changing it replaces the cluster."
  type        = string
  nullable    = false
}

variable "node_locations" {
  description = "Zones of the nodes; by default, three zones of a region."
  type        = set(string)
  default     = null
}

variable "enable_autopilot" {
  description = <<-EOT
    Whether Google runs the nodes, so that the cluster takes no node pools. Changing it replaces the cluster.
  EOT
  type        = bool
  default     = false
  nullable    = false

  validation {
    condition     = !var.enable_autopilot || !can(regex("-[a-z]$", var.location))
    error_message = "`enable_autopilot` needs a region as `location`, not a zone."
  }
}

variable "network" {
  description = "ID of the network. Write `network_name` instead for one that the repository manages."
  type        = string
  nullable    = false
}

variable "subnetwork" {
  description = <<-EOT
    ID of the nodes' subnetwork. Write `subnetwork_name` instead for one that the repository manages. Nodes have no
    public addresses, so they need Cloud NAT to pull images from outside Google.
  EOT
  type        = string
  nullable    = false
}

variable "pods_range" {
  description = "Name of the subnetwork's secondary range for pods. Changing it replaces the cluster."
  type        = string
  default     = "pods"
  nullable    = false
}

variable "services_range" {
  description = <<-EOT
    Name of its secondary range for services; by default, GKE uses a range of Google's own. Changing it replaces the
    cluster.
  EOT
  type        = string
  default     = null
}

variable "authorized_networks" {
  description = <<-EOT
    Private ranges, keyed by name, that may reach the control plane's private address from the cluster's region, beside
    the nodes' subnetwork.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition = alltrue([
      for range in var.authorized_networks : anytrue([
        for private in ["10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16", "198.18.0.0/15", "240.0.0.0/4"] :
        try(cidrsubnet("${cidrhost(range, 0)}/${split("/", private)[1]}", 0, 0) == private && tonumber(split("/", range)[1]) >= tonumber(split("/", private)[1]), false)
      ])
    ])
    error_message = "Write each of `authorized_networks` as a private range, such as `runners: 10.0.2.0/24`. To reach the cluster from the internet, use `dns_endpoint`."
  }
}

variable "dns_endpoint" {
  description = <<-EOT
    Whether the control plane also answers at a DNS name, from any network, to those whom IAM lets connect. GitHub's own
    runners need this.
  EOT
  type        = bool
  default     = false
  nullable    = false
}

variable "release_channel" {
  description = "How soon the cluster gets new versions of Kubernetes."
  type        = string
  default     = "REGULAR"
  nullable    = false

  validation {
    condition     = contains(["RAPID", "REGULAR", "STABLE", "EXTENDED"], var.release_channel)
    error_message = "Write `release_channel` as `RAPID`, `REGULAR`, `STABLE` or `EXTENDED`."
  }
}

variable "maintenance_start_time" {
  description = "Start, in UTC, of the four hours of each day in which GKE may upgrade."
  type        = string
  default     = "02:00"
  nullable    = false

  validation {
    condition     = can(regex("^([01][0-9]|2[0-3]):[0-5][0-9]$", var.maintenance_start_time))
    error_message = "Write `maintenance_start_time` as HH:MM."
  }
}

variable "encryption" {
  description = <<-EOT
    Your own key for Kubernetes' secrets, in place of Google's. Write `kms_key_name` for one that the repository
    manages. GKE's service agent needs `roles/cloudkms.cryptoKeyEncrypterDecrypter` on it.
  EOT
  type = object({
    kms_key_id = string
  })
  default = null
}

variable "deletion_protection" {
  description = "Whether deleting the cluster fails. To delete it, apply `false` first."
  type        = bool
  default     = true
  nullable    = false
}

variable "labels" {
  description = "Labels for the cluster."
  type        = map(string)
  default     = {}
  nullable    = false
}
