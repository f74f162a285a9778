variable "name" {
  description = "Name of the connection, which becomes its `Name` tag."
  type        = string
  nullable    = false
}

variable "vpc_id" {
  description = "ID of the VPC that asks. Write `vpc_name` instead for one that the repository manages."
  type        = string
  nullable    = false
}

variable "peer_vpc_id" {
  description = <<-EOT
    ID of the other VPC, whose ranges must not overlap the first one's. Write `peer_vpc_name` instead for one that the
    repository manages.
  EOT
  type        = string
  nullable    = false

  validation {
    condition     = var.peer_vpc_id != var.vpc_id
    error_message = "A VPC cannot peer with itself: name another one as the peer."
  }
}

variable "peer_region" {
  description = "Region of the other VPC, if it differs."
  type        = string
  default     = null
}

variable "peer_account_id" {
  description = <<-EOT
    Account of the other VPC, if it differs. That account must accept within a week, as with a
    `resource.aws_vpc_peering_connection_accepter` entry.
  EOT
  type        = string
  default     = null

  validation {
    condition     = var.peer_account_id == null || can(regex("^[0-9]{12}$", var.peer_account_id))
    error_message = "Write `peer_account_id` as twelve digits."
  }
}

variable "resolve_dns" {
  description = "Whether each side resolves the other's public host names to private addresses."
  type        = bool
  default     = false
  nullable    = false

  validation {
    condition     = !var.resolve_dns || var.peer_account_id == null
    error_message = "Between accounts, each side sets this after the connection is accepted: write a `resource.aws_vpc_peering_connection_options` entry in place of `resolve_dns`."
  }
}

variable "tags" {
  description = "Tags for the connection."
  type        = map(string)
  default     = {}
  nullable    = false
}
