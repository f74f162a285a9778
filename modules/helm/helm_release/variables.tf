variable "name" {
  description = "Name of the release. Changing it replaces the release."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9]([a-z0-9.-]{0,51}[a-z0-9])?$", var.name))
    error_message = "Write `name` with at most 53 lower-case letters, digits, dots and hyphens."
  }
}

variable "namespace" {
  description = <<-EOT
    A namespace that exists. Write `namespace_name` instead for one that the repository manages. Changing it replaces
    the release.
  EOT
  type        = string
  nullable    = false
}

variable "repository" {
  description = "URL of the chart's repository, which starts with `https://` or `oci://`. Plans download the chart too."
  type        = string
  default     = null
}

variable "chart" {
  description = "Name of the chart in `repository`, or the `!path` of a packaged chart."
  type        = string
  nullable    = false
}

variable "chart_version" {
  description = "Exact version of the chart."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^v?[0-9]+\\.[0-9]+\\.[0-9]+([-+][0-9A-Za-z.+-]+)?$", var.chart_version))
    error_message = "Write `chart_version` as one version, such as 1.4.2. A range could install another chart than the one that was reviewed."
  }
}

variable "values" {
  description = <<-EOT
    The chart's values, as YAML documents from `!yaml` or `!file`. A later one is laid over those before it. Put secrets
    in `secret_values`.
  EOT
  type        = list(string)
  default     = []
  nullable    = false
}

variable "secret_values" {
  description = "Values from `!secret`, keyed by a path such as `auth.password`. They are kept in the state."
  type        = map(string)
  default     = {}
  nullable    = false
  sensitive   = true

  # The provider copies all values into `metadata`, which plans show, and blanks only those at a plain path.
  validation {
    condition     = alltrue([for path in keys(var.secret_values) : can(regex("^[^\\[\\\\,=]+$", path))])
    error_message = "Key `secret_values` by plain paths such as `auth.password`. With a list index or a backslash, the provider would show the value in plans: have the chart read a Kubernetes secret instead."
  }
}

variable "atomic" {
  description = "Whether a failed install is removed, and a failed upgrade is rolled back."
  type        = bool
  default     = true
  nullable    = false
}

variable "wait_for_jobs" {
  description = "Whether the chart's jobs must finish before the release counts as ready."
  type        = bool
  default     = false
  nullable    = false
}

variable "timeout_seconds" {
  description = "Longest wait for the release to become ready."
  type        = number
  default     = 600
  nullable    = false
}

variable "skip_crds" {
  description = "Whether the chart's custom resource definitions are left out."
  type        = bool
  default     = false
  nullable    = false
}
