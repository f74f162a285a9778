variable "name" {
  description = "Name of the secret. To use one name in several places, key the entries by labels and write `name` in each."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Z_][A-Z0-9_]*$", var.name)) && !startswith(var.name, "GITHUB_")
    error_message = "Write `name` with capital letters, digits and `_`, not starting with a digit or `GITHUB_`."
  }
}

variable "repository" {
  description = "Name of the repository. Write `repository_name` instead for one that is managed here, so that it is made first."
  type        = string
  default     = null

  validation {
    condition     = (var.repository == null) != (var.environment == null)
    error_message = "Write `repository_name` or `environment_name`, not both: an environment already names its repository."
  }
}

variable "environment" {
  description = "The environment whose jobs alone get the secret. Write `environment_name` instead for one that is managed here."
  type = object({
    repository = string
    name       = string
  })
  default = null
}

variable "plaintext_value" {
  description = "The value, from `!secret`. It is kept in the state. In an environment, Trivy's `GIT-0002` asks for `encrypted_value`."
  type        = string
  default     = null
  sensitive   = true

  validation {
    condition     = (var.plaintext_value == null) != (var.encrypted_value == null)
    error_message = "Write `plaintext_value` or `encrypted_value`, not both."
  }
}

variable "encrypted_value" {
  description = "The value sealed with the repository's or environment's public key, in Base64, which keeps it out of the state."
  type        = string
  default     = null
  sensitive   = true
}
