variable "name" {
  description = "Name of the API, which also names its log group."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w.-]{1,128}$", var.name))
    error_message = "Write `name` as at most 128 letters, digits and `_.-`."
  }
}

variable "description" {
  description = "What the API is for."
  type        = string
  default     = null
}

variable "routes" {
  description = <<-EOT
    Routes, keyed like `GET /carts/{id}`, or `$default` for all other requests. Each leads to a function (`function_name`
    or `function_arn`) or to `proxy: {url: …}`. `authorization` is `iam`, `jwt` or `none`; by default it is `jwt` if the
    API has `jwt`, and otherwise `iam`. A token must have one of `scopes`.
  EOT
  type = map(object({
    function_arn  = optional(string)
    proxy         = optional(object({ url = string }))
    authorization = optional(string)
    scopes        = optional(list(string), [])
  }))
  nullable = false

  validation {
    condition     = alltrue([for key in keys(var.routes) : can(regex("^(\\$default|(ANY|DELETE|GET|HEAD|OPTIONS|PATCH|POST|PUT) (/|(/[^/\\s]+)+))$", key))])
    error_message = "In `routes`, write each key as a method and a path with no slash at its end, such as `GET /carts/{id}`, or as `$default`."
  }

  validation {
    condition     = alltrue([for route in var.routes : (route.function_arn == null) != (route.proxy == null)])
    error_message = "Give each route exactly one of `function_name`, `function_arn` and `proxy`."
  }

  validation {
    condition     = alltrue([for route in var.routes : contains(var.jwt == null ? ["iam", "none"] : ["iam", "jwt", "none"], coalesce(route.authorization, "iam"))])
    error_message = "In `routes`, write `authorization` as `iam` or `none`, or as `jwt` if the API has `jwt`."
  }

  validation {
    condition     = alltrue([for route in var.routes : var.jwt != null && coalesce(route.authorization, "jwt") == "jwt" if length(route.scopes) > 0])
    error_message = "In `routes`, write `scopes` only where a token is checked."
  }
}

variable "jwt" {
  description = "The OpenID Connect issuer whose tokens are accepted, and the audiences that they may have."
  type = object({
    issuer    = string
    audiences = list(string)
  })
  default = null

  validation {
    condition     = alltrue([for it in var.jwt[*] : startswith(it.issuer, "https://") && length(it.audiences) > 0])
    error_message = "In `jwt`, start `issuer` with https://, and list at least one audience."
  }
}

variable "cors" {
  description = <<-EOT
    The other sites whose pages may call the API. A browser's preflight has no token, so beside a `$default` or `ANY`
    route, add an `OPTIONS` route with `authorization: none`.
  EOT
  type = object({
    origins         = list(string)
    methods         = optional(list(string), ["*"])
    headers         = optional(list(string), ["authorization", "content-type"])
    expose_headers  = optional(list(string), [])
    credentials     = optional(bool, false)
    max_age_seconds = optional(number, 600)
  })
  default = null

  validation {
    condition     = alltrue([for it in var.cors[*] : !(it.credentials && contains(it.origins, "*"))])
    error_message = "In `cors`, `credentials` needs `origins` that are named, not `*`."
  }
}

variable "throttle" {
  description = "Requests that each route accepts in a second, and at once."
  type = object({
    rate  = optional(number, 1000)
    burst = optional(number, 500)
  })
  default  = {}
  nullable = false
}

variable "domain" {
  description = <<-EOT
    The API's own host name, with its certificate (`certificate_name` or `certificate_arn`). The name that AWS gives then
    stops answering. `dns: {zone_name: …}` adds the record.
  EOT
  type = object({
    name            = string
    certificate_arn = string
    dns             = optional(object({ zone_id = string }))
  })
  default = null
}

variable "log_retention_days" {
  description = "Days for which logs are kept; 0 keeps them for ever."
  type        = number
  default     = 90
  nullable    = false

  validation {
    condition     = contains([0, 1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653], var.log_retention_days)
    error_message = "Write `log_retention_days` as a period that CloudWatch offers, such as 7, 14, 30, 90, 180, 365 or 731."
  }
}

variable "tags" {
  description = "Tags for the API, its stage, its domain and its logs."
  type        = map(string)
  default     = {}
  nullable    = false
}
