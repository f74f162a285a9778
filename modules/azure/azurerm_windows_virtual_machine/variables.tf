variable "computer_name" {
  description = "Host name. Defaults to `name`."
  type        = string
  default     = null

  validation {
    condition     = length(coalesce(var.computer_name, var.name)) <= 15
    error_message = "Add a `computer_name` of at most 15 characters, which is all that Windows allows."
  }
}

variable "admin_password" {
  description = "First password of the administrator. Later changes are ignored, since they would replace the machine."
  type        = string
  nullable    = false
  sensitive   = true

  validation {
    condition     = length(var.admin_password) >= 12 && length(var.admin_password) <= 123
    error_message = "Write an `admin_password` of 12 to 123 characters."
  }
}

variable "source_image_reference" {
  description = "Marketplace image. Changing it replaces the machine."
  type = object({
    publisher = string
    offer     = string
    sku       = string
    version   = optional(string, "latest")
  })
  default  = { publisher = "MicrosoftWindowsServer", offer = "WindowsServer", sku = "2022-datacenter-g2" }
  nullable = false
}

variable "license_type" {
  description = "Licence that you bring, such as `Windows_Server`."
  type        = string
  default     = null
}

variable "custom_data" {
  description = "Data placed on the disk at first boot, as plain text. Changing it replaces the machine."
  type        = string
  default     = null
}

variable "patch_mode" {
  description = "Who installs updates. Changing it to or from `Manual` replaces the machine."
  type        = string
  default     = "AutomaticByOS"
  nullable    = false

  validation {
    condition     = contains(["Manual", "AutomaticByOS", "AutomaticByPlatform"], var.patch_mode)
    error_message = "Write `patch_mode` as `Manual`, `AutomaticByOS` or `AutomaticByPlatform`."
  }
}

variable "hotpatching_enabled" {
  description = "Whether updates apply without a restart. It needs a hotpatch image and `patch_mode: AutomaticByPlatform`."
  type        = bool
  default     = false
  nullable    = false
}

variable "timezone" {
  description = "Windows time zone, such as `W. Europe Standard Time`. Defaults to UTC."
  type        = string
  default     = null
}
