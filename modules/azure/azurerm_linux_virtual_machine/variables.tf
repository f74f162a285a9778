variable "computer_name" {
  description = "Host name. Defaults to `name`."
  type        = string
  default     = null
}

variable "admin_ssh_keys" {
  description = "Public keys of the administrator, who has no password. Changing them replaces the machine."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.admin_ssh_keys) > 0 && alltrue([for key in var.admin_ssh_keys : can(regex("^ssh-(ed25519|rsa) ", key))])
    error_message = "Write at least one public key, starting with `ssh-ed25519` or `ssh-rsa`."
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
  default  = { publisher = "Canonical", offer = "ubuntu-24_04-lts", sku = "server" }
  nullable = false
}

variable "license_type" {
  description = "Licence that you bring, such as `RHEL_BYOS`."
  type        = string
  default     = null
}

variable "custom_data" {
  description = "Configuration for cloud-init, as plain text. Changing it replaces the machine."
  type        = string
  default     = null
}

variable "patch_mode" {
  description = "Who installs updates."
  type        = string
  default     = "ImageDefault"
  nullable    = false

  validation {
    condition     = contains(["ImageDefault", "AutomaticByPlatform"], var.patch_mode)
    error_message = "Write `patch_mode` as `ImageDefault` or `AutomaticByPlatform`."
  }
}
