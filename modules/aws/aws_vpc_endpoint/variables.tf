variable "name" {
  description = "Name of the endpoint, which becomes its `Name` tag."
  type        = string
  nullable    = false
}

variable "vpc_id" {
  description = "ID of the VPC. Write `vpc_name` instead for one that the repository manages."
  type        = string
  nullable    = false
}

variable "service" {
  description = <<-EOT
    The service, as `s3` or `ecr.api`, or in full as `com.amazonaws.vpce.…`; `name` by default. Changing it replaces the
    endpoint. Write it in full if the entry has `depends_on`, which can hide the region from a plan.
  EOT
  type        = string
  default     = null
}

variable "route_table_ids" {
  description = <<-EOT
    For a gateway, IDs of the route tables that lead to it. Write `route_table_names` instead for those that the
    repository manages.
  EOT
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = length(var.route_table_ids) == 0 || can(regex("(^|\\.)(s3|s3express|dynamodb)$", coalesce(var.service, var.name)))
    error_message = "Only `s3`, `s3express` and `dynamodb` have gateways: for another service, give subnets in place of route tables."
  }
}

variable "subnet_ids" {
  description = <<-EOT
    For an interface, IDs of its subnets, one in each zone. Write `subnet_names` instead for those that the repository
    manages.
  EOT
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = (length(var.subnet_ids) > 0) != (length(var.route_table_ids) > 0)
    error_message = "Give either `route_table_names` for a gateway, or `subnet_names` for an interface."
  }
}

variable "security_group_ids" {
  description = <<-EOT
    For an interface, IDs of the security groups that admit its clients. Write `security_group_names` instead for those
    that the repository manages.
  EOT
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = (length(var.security_group_ids) > 0) == (length(var.subnet_ids) > 0)
    error_message = "Give `security_group_names` with subnets, and leave them out for a gateway."
  }
}

variable "private_dns" {
  description = <<-EOT
    Whether the service's usual host name leads to the interface. It does by default, except for DynamoDB. Turn it off
    for any other service that has no such name.
  EOT
  type        = bool
  default     = null
}

variable "policy" {
  description = "A policy as JSON, from `!json` or `!file`, that limits what may pass. Removing it later keeps the last one."
  type        = string
  default     = null
}

variable "tags" {
  description = "Tags for the endpoint."
  type        = map(string)
  default     = {}
  nullable    = false
}
