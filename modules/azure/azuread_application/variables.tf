variable "name" {
  description = <<-EOT
    Display name of the application. The apply identity needs `Application.ReadWrite.All` in Microsoft Graph, or
    `Application.ReadWrite.OwnedBy` for applications that it owns.
  EOT
  type        = string
  nullable    = false
}

variable "description" {
  description = "What the application is for."
  type        = string
  default     = null
}

variable "owner_ids" {
  description = "Owners, by object ID or as `owner_names`. An owner can add a password. Unless the apply identity may write every application, list it too."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "assignment_required" {
  description = "Whether only the users, groups and applications that are assigned to it can get its tokens."
  type        = bool
  default     = true
  nullable    = false
}

variable "federated_credentials" {
  description = <<-EOT
    Tokens that may sign in as it, keyed by name. The issuer is GitHub Actions unless `issuer` or
    `kubernetes_cluster_name` is given. `subject` must match exactly.
  EOT
  type = map(object({
    subject  = string
    issuer   = optional(string, "https://token.actions.githubusercontent.com")
    audience = optional(string, "api://AzureADTokenExchange")
  }))
  default  = {}
  nullable = false

  validation {
    condition     = length(var.federated_credentials) <= 20 && !anytrue([for credential in var.federated_credentials : strcontains(credential.subject, "*")])
    error_message = "Write at most 20 `federated_credentials`, each with a whole `subject`: Entra matches no wildcards."
  }
}

variable "web_redirect_uris" {
  description = "Where a server-side app takes people back to after they sign in."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for uri in setunion(var.web_redirect_uris, var.single_page_redirect_uris) : can(regex("^(https://[^/*]+|http://localhost(:[0-9]+)?)/", uri))])
    error_message = "Write each redirect URI with https:// or http://localhost, no wildcard, and a path, if only `/`."
  }
}

variable "single_page_redirect_uris" {
  description = "The same, for an app that runs in the browser."
  type        = set(string)
  default     = []
  nullable    = false
}

variable "id_token_issuance_enabled" {
  description = "Whether a sign-in may return an ID token directly, as a web app's `auth_settings_v2` needs."
  type        = bool
  default     = false
  nullable    = false
}

variable "group_claims_enabled" {
  description = "Whether tokens list the caller's security groups."
  type        = bool
  default     = false
  nullable    = false
}

variable "identifier_uris" {
  description = <<-EOT
    Names by which clients ask for its tokens, besides its client ID. Entra wants the tenant's ID or a verified domain
    in each, as in `api://TENANT_ID/orders`.
  EOT
  type        = set(string)
  default     = []
  nullable    = false
}

variable "app_roles" {
  description = "Roles that can be assigned, keyed by what tokens call them. `id` is made from the key, and is needed only to import."
  type = map(object({
    description          = string
    allowed_member_types = optional(set(string), ["User", "Application"])
    id                   = optional(string)
  }))
  default  = {}
  nullable = false
}

variable "scopes" {
  description = "What clients may ask to do for a user, with an administrator's consent, in the same form."
  type = map(object({
    description = string
    id          = optional(string)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = length(setintersection(keys(var.scopes), keys(var.app_roles))) == 0
    error_message = "A scope and an app role cannot have the same name."
  }
}

variable "api_permissions" {
  description = "What it asks of other APIs, keyed by their client IDs: scopes to act for a user, and roles to act alone. Asking grants nothing until someone consents."
  type = map(object({
    scope_ids = optional(set(string), [])
    role_ids  = optional(set(string), [])
  }))
  default  = {}
  nullable = false
}
