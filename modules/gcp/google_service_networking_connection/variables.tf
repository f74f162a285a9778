variable "network" {
  description = <<-EOT
    ID of the network, which can have only one connection. Write `network_name` instead for one that the repository
    manages. Google refuses to delete a connection until some days after its last database has gone.
  EOT
  type        = string
  nullable    = false
}

variable "ranges" {
  description = <<-EOT
    Ranges that Google may use, keyed by a name that is unique in the project. They must overlap no subnetwork. Cloud
    SQL takes a /24 for each region. To grow, add a range: one that is in use cannot change.
  EOT
  type        = map(string)
  nullable    = false

  validation {
    condition = length(var.ranges) > 0 && alltrue([
      for range in var.ranges : try(cidrsubnet(range, 0, 0) == range && tonumber(split("/", range)[1]) <= 24, false)
    ])
    error_message = "Give `ranges` at least one network address with a prefix of /24 or wider, such as `main-services: 10.0.32.0/20`."
  }
}

variable "labels" {
  description = "Labels for the ranges."
  type        = map(string)
  default     = {}
  nullable    = false
}
