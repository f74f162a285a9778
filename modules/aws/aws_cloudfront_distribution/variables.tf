variable "name" {
  description = "Name of the distribution, unique in its account, which becomes its comment and its `Name` tag."
  type        = string
  nullable    = false

  validation {
    condition     = length(var.name) <= 64
    error_message = "Write `name` with at most 64 characters."
  }
}

variable "bucket_origins" {
  description = <<-EOT
    Private buckets (`bucket_name`, or the regional `bucket_domain_name`), keyed by a name of your choice. Each bucket
    must admit CloudFront, as `allow_cloudfront: true` does, or every request gets a 403. If a bucket has a KMS key,
    the key's policy must let `cloudfront.amazonaws.com` decrypt.
  EOT
  type = map(object({
    bucket_domain_name = string
    path               = optional(string, "")
  }))
  default  = {}
  nullable = false
}

variable "server_origins" {
  description = <<-EOT
    HTTPS servers, keyed by a name of your choice. Each needs a certificate for its `domain_name`. `headers` are added to
    each request, and `read_timeout` is in seconds.
  EOT
  type = map(object({
    domain_name  = string
    path         = optional(string, "")
    port         = optional(number, 443)
    read_timeout = optional(number, 30)
    headers      = optional(map(string), {})
  }))
  default  = {}
  nullable = false

  validation {
    condition     = length(setintersection(keys(var.server_origins), keys(var.bucket_origins))) == 0
    error_message = "Give `server_origins` other keys than `bucket_origins`."
  }
}

variable "default_behavior" {
  description = <<-EOT
    How requests are served that match none of `behaviors`. `origin` is an origin's key. `cache` is on for a bucket and
    off for a server, which then gets the whole request but its `Host`. The policy IDs replace those choices, and the
    default security headers. `function_arns` maps `viewer-request` or `viewer-response` to a CloudFront function.
  EOT
  type = object({
    origin                     = string
    cache                      = optional(bool)
    cache_policy_id            = optional(string)
    origin_request_policy_id   = optional(string)
    response_headers_policy_id = optional(string)
    function_arns              = optional(map(string), {})
  })
  nullable = false

  validation {
    condition     = contains(concat(keys(var.bucket_origins), keys(var.server_origins)), var.default_behavior.origin)
    error_message = "In `default_behavior`, write `origin` as a key of `bucket_origins` or `server_origins`."
  }
}

variable "behaviors" {
  description = <<-EOT
    How requests for some paths, such as `/api/*`, are served. The first match wins. The other fields are those of
    `default_behavior`.
  EOT
  type = list(object({
    path                       = string
    origin                     = string
    cache                      = optional(bool)
    cache_policy_id            = optional(string)
    origin_request_policy_id   = optional(string)
    response_headers_policy_id = optional(string)
    function_arns              = optional(map(string), {})
  }))
  default  = []
  nullable = false

  validation {
    condition = alltrue([
      for it in var.behaviors :
      contains(concat(keys(var.bucket_origins), keys(var.server_origins)), it.origin)
    ])
    error_message = "In `behaviors`, write `origin` as a key of `bucket_origins` or `server_origins`."
  }
}

variable "domains" {
  description = "Your own host names, with a certificate for them (`certificate_name` or `certificate_arn`) in `us-east-1`."
  type = object({
    names           = set(string)
    certificate_arn = string
  })
  default = null

  validation {
    condition = alltrue([
      for it in var.domains[*] :
      strcontains(it.certificate_arn, ":acm:us-east-1:")
    ])
    error_message = "CloudFront takes only certificates in us-east-1: give the certificate `region: us-east-1`."
  }
}

variable "web_acl_arn" {
  description = <<-EOT
    ARN of a web ACL with the scope `CLOUDFRONT`. Write `web_acl_name` instead for one that the repository manages.
    Trivy's `AWS-0011` asks for one.
  EOT
  type        = string
  default     = null

  validation {
    condition     = var.web_acl_arn == null || can(regex(":global/webacl/", var.web_acl_arn))
    error_message = "CloudFront takes only a web ACL that has `scope: CLOUDFRONT`."
  }
}

variable "default_root_object" {
  description = "The object that answers a request for `/`, such as `index.html`."
  type        = string
  default     = null
}

variable "error_pages" {
  description = "Pages that replace errors, keyed by status. For a single-page app, write `403: {path: /index.html, status: 200}`."
  type = map(object({
    path   = string
    status = optional(number)
  }))
  default  = {}
  nullable = false

  validation {
    condition = alltrue([
      for status, page in var.error_pages :
      can(regex("^(40[03-5]|41[46]|50[0-4])$", status)) && startswith(page.path, "/")
    ])
    error_message = "Key `error_pages` by 400, 403 to 405, 414, 416 or 500 to 504, and start each `path` with a slash."
  }
}

variable "price_class" {
  description = "Which edge locations serve: `PriceClass_100` (Europe and North America), `PriceClass_200` or `PriceClass_All`."
  type        = string
  default     = "PriceClass_100"
  nullable    = false

  validation {
    condition     = contains(["PriceClass_100", "PriceClass_200", "PriceClass_All"], var.price_class)
    error_message = "Write `price_class` as `PriceClass_100`, `PriceClass_200` or `PriceClass_All`."
  }
}

variable "enabled" {
  description = "Whether the distribution answers requests."
  type        = bool
  default     = true
  nullable    = false
}

variable "tags" {
  description = "Tags for the distribution."
  type        = map(string)
  default     = {}
  nullable    = false
}
