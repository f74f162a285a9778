variable "name" {
  description = <<-EOT
    Name inside the zone, such as `www` or `*.dev`, or `@` for the domain itself. To give one name several types, key
    the entries by labels and write `name` in each.
  EOT
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^(@|(\\*|[a-z0-9_-]+)(\\.[a-z0-9_-]+)*)$", var.name)) && !endswith(".${var.name}", ".${trimsuffix(var.zone.dns_name, ".")}")
    error_message = "Write `name` in lower case and without the zone's domain, such as `www`, or `@` for the domain itself."
  }
}

variable "zone" {
  description = "The zone. Write `zone_name` instead for one that the repository manages."
  type = object({
    name     = string
    dns_name = string
  })
  nullable = false
}

variable "type" {
  description = <<-EOT
    Type of the records, such as `A`, `CNAME`, `MX` or `TXT`. A new entry overwrites any records that have its name and
    type.
  EOT
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Z]+$", var.type)) && !(var.type == "CNAME" && var.name == "@")
    error_message = "Write `type` in capitals. The domain itself cannot be a `CNAME`."
  }
}

variable "ttl" {
  description = "Seconds for which resolvers keep an answer."
  type        = number
  default     = 300
  nullable    = false
}

variable "records" {
  description = "The values. Text is quoted and split for you, unless it starts with a quote."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.records) > 0 && (var.type != "CNAME" || length(var.records) == 1)
    error_message = "Give `records` at least one value, and exactly one for a `CNAME`."
  }

  validation {
    condition     = !contains(["CNAME", "MX", "NS", "PTR", "SRV"], var.type) || alltrue([for record in var.records : endswith(record, ".")])
    error_message = "End each host name in `records` with a dot, as in `mail.example.com.`."
  }
}
