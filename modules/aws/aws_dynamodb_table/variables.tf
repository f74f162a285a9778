variable "name" {
  description = "Name of the table, unique in its region. Changing it replaces the table."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w.-]{3,255}$", var.name))
    error_message = "Write `name` as 3 to 255 letters, digits and `_.-`."
  }
}

variable "hash_key" {
  description = "The attribute that is the partition key. Changing it replaces the table."
  type        = string
  nullable    = false
}

variable "range_key" {
  description = "The attribute that is the sort key. Changing it replaces the table."
  type        = string
  default     = null

  validation {
    condition     = var.range_key != var.hash_key
    error_message = "Write a `range_key` other than `hash_key`."
  }
}

variable "key_types" {
  description = "The type of each of the table's and the indexes' keys that is not text: `N` for a number, `B` for binary."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for type in var.key_types : contains(["S", "N", "B"], type)])
    error_message = "In `key_types`, write each type as `S`, `N` or `B`."
  }

  validation {
    condition     = length(setsubtract(keys(var.key_types), local.key_attributes)) == 0
    error_message = "In `key_types`, list only keys of the table or of an index. Other attributes have no fixed type."
  }
}

variable "global_indexes" {
  description = <<-EOT
    Global secondary indexes, keyed by name. Each holds whole items, or only the keys and `attributes` if that is given.
    Changing an index builds it anew.
  EOT
  type = map(object({
    hash_key   = string
    range_key  = optional(string)
    attributes = optional(list(string))
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for name in keys(var.global_indexes) : can(regex("^[\\w.-]{3,255}$", name))])
    error_message = "In `global_indexes`, write each name as 3 to 255 letters, digits and `_.-`."
  }
}

variable "local_indexes" {
  description = "Local secondary indexes, keyed by name, with `attributes` as in `global_indexes`. Any change replaces the table."
  type = map(object({
    range_key  = string
    attributes = optional(list(string))
  }))
  default  = {}
  nullable = false

  validation {
    condition     = length(var.local_indexes) <= (var.range_key == null ? 0 : 5)
    error_message = "Write at most five `local_indexes`, and only for a table with a `range_key`."
  }
}

variable "ttl" {
  description = <<-EOT
    The attribute that holds the time, in Unix seconds, after which an item is deleted. To stop that, write `enabled:
    false`: removing `ttl` leaves it on.
  EOT
  type = object({
    attribute = string
    enabled   = optional(bool, true)
  })
  default = null
}

variable "stream_view_type" {
  description = "What the table's stream of changes holds, such as `NEW_AND_OLD_IMAGES`. There is no stream by default."
  type        = string
  default     = null

  validation {
    condition     = contains(["KEYS_ONLY", "NEW_IMAGE", "OLD_IMAGE", "NEW_AND_OLD_IMAGES"], coalesce(var.stream_view_type, "KEYS_ONLY"))
    error_message = "Write `stream_view_type` as `KEYS_ONLY`, `NEW_IMAGE`, `OLD_IMAGE` or `NEW_AND_OLD_IMAGES`."
  }
}

variable "table_class" {
  description = "`STANDARD_INFREQUENT_ACCESS` makes storage cheaper and requests dearer."
  type        = string
  default     = "STANDARD"
  nullable    = false

  validation {
    condition     = contains(["STANDARD", "STANDARD_INFREQUENT_ACCESS"], var.table_class)
    error_message = "Write `table_class` as `STANDARD` or `STANDARD_INFREQUENT_ACCESS`."
  }
}

variable "point_in_time_recovery" {
  description = "Whether the table can be restored to any second of the last 35 days."
  type        = bool
  default     = true
  nullable    = false
}

variable "deletion_protection" {
  description = "Whether AWS refuses to delete the table. Turn it off, and apply that, before you remove the entry."
  type        = bool
  default     = true
  nullable    = false
}

variable "kms_key_arn" {
  description = <<-EOT
    ARN of the KMS key that encrypts the table, on which the plan identity then needs `kms:Decrypt`. Without one, DynamoDB
    uses its own key.
  EOT
  type        = string
  default     = null

  validation {
    condition     = var.kms_key_arn == null || can(regex("^arn:[^:]+:kms:.+:key/", var.kms_key_arn))
    error_message = "Write `kms_key_name`, or `kms_key_arn` as a key's full ARN. AWS reports the key in that form, whatever it was given."
  }
}

variable "tags" {
  description = "Tags for the table."
  type        = map(string)
  default     = {}
  nullable    = false
}
