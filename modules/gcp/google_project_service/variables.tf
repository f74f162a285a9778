variable "name" {
  description = "The API, such as `run` or `run.googleapis.com`. Entries that need it list this one in `depends_on`."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]*(\\.[a-z0-9-]+)*$", var.name))
    error_message = "Write `name` as an API, such as `run` or `run.googleapis.com`."
  }
}
