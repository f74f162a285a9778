# The inputs that Linux and Windows machines have in common. Both modules link to this file.

variable "name" {
  description = "Name of the machine."
  type        = string
  nullable    = false
}

variable "resource_group" {
  description = "Resource group. Write `resource_group_name` instead for one that the repository manages."
  type = object({
    name     = string
    location = string
  })
  nullable = false
}

variable "location" {
  description = "Region. Defaults to the resource group's."
  type        = string
  default     = null
}

variable "size" {
  description = "Size, such as `Standard_D2s_v5`."
  type        = string
  nullable    = false
}

variable "zone" {
  description = "Zone. Changing it replaces the machine."
  type        = string
  default     = null
}

variable "admin_username" {
  description = "Name of the administrator. Changing it replaces the machine."
  type        = string
  default     = "azureuser"
  nullable    = false
}

variable "source_image_id" {
  description = "Your own image, used in place of `source_image_reference`."
  type        = string
  default     = null
}

variable "plan" {
  description = "Purchase plan, for an image that has one."
  type = object({
    name      = string
    product   = string
    publisher = string
  })
  default = null
}

variable "user_data" {
  description = "Plain text that any process on the machine can read."
  type        = string
  default     = null
}

variable "os_disk" {
  description = "System disk, which is deleted with the machine. Its size defaults to the image's."
  type = object({
    storage_account_type   = optional(string, "Premium_LRS")
    caching                = optional(string, "ReadWrite")
    disk_size_gb           = optional(number)
    disk_encryption_set_id = optional(string)
  })
  default  = {}
  nullable = false
}

variable "data_disks" {
  description = "Disks to attach, by any label."
  type = map(object({
    lun                       = number
    managed_disk_id           = string
    caching                   = optional(string, "None")
    write_accelerator_enabled = optional(bool, false)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = length(distinct([for disk in var.data_disks : disk.lun])) == length(var.data_disks)
    error_message = "Give each of `data_disks` its own `lun`."
  }
}

variable "subnet_id" {
  description = "ID of the subnet. Write `subnet_name` instead for one that the repository manages."
  type        = string
  nullable    = false
}

variable "private_ip_address" {
  description = "A fixed address in the subnet. Azure picks one by default."
  type        = string
  default     = null
}

variable "public_ip_address_id" {
  description = "Public address to attach."
  type        = string
  default     = null
}

variable "accelerated_networking_enabled" {
  description = "Whether to use SR-IOV, which the smallest sizes lack."
  type        = bool
  default     = false
  nullable    = false
}

variable "ip_forwarding_enabled" {
  description = "Whether it may route other machines' traffic."
  type        = bool
  default     = false
  nullable    = false
}

variable "network_security_group" {
  description = "Group for the interface, besides the subnet's. Write `network_security_group_name` instead for one that the repository manages."
  type = object({
    id = string
  })
  default = null
}

variable "application_security_group_ids" {
  description = "Application security groups to join, by any label."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "encryption_at_host_enabled" {
  description = "Whether caches and temporary disks are encrypted too. It needs the subscription's `Microsoft.Compute/EncryptionAtHost` feature."
  type        = bool
  default     = true
  nullable    = false
}

variable "secure_boot_enabled" {
  description = "Whether only signed code boots. It needs a generation 2 image."
  type        = bool
  default     = true
  nullable    = false
}

variable "vtpm_enabled" {
  description = "Whether it has a virtual TPM. It needs a generation 2 image."
  type        = bool
  default     = true
  nullable    = false
}

variable "patch_assessment_mode" {
  description = "`AutomaticByPlatform` has Azure look for missing updates daily."
  type        = string
  default     = "ImageDefault"
  nullable    = false
}

variable "spot" {
  description = "Makes it a spot machine. A price of -1 means up to the regular one."
  type = object({
    eviction_policy = optional(string, "Deallocate")
    max_bid_price   = optional(number, -1)
  })
  default = null
}

variable "availability_set_id" {
  description = "Availability set, for a region without zones."
  type        = string
  default     = null
}

variable "proximity_placement_group_id" {
  description = "Proximity placement group."
  type        = string
  default     = null
}

variable "identity" {
  description = "Managed identity. `type` defaults to `UserAssigned` if identities are listed, else to `SystemAssigned`."
  type = object({
    type         = optional(string)
    identity_ids = optional(list(string), [])
  })
  default  = {}
  nullable = false
}

variable "extensions" {
  description = "Extensions, by name. Both kinds of settings are JSON text: write them with `!json`."
  type = map(object({
    publisher                 = string
    type                      = string
    type_handler_version      = string
    automatic_upgrade_enabled = optional(bool, false)
    settings                  = optional(string)
    protected_settings        = optional(string)
  }))
  default  = {}
  nullable = false
}

variable "tags" {
  description = "Tags for the machine, its interface and its extensions."
  type        = map(string)
  default     = {}
  nullable    = false
}
