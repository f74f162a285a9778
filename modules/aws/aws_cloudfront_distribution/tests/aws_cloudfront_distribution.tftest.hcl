mock_provider "aws" {}

variables {
  name             = "www"
  bucket_origins   = { files = { bucket_domain_name = "acme.files.s3.eu-west-1.amazonaws.com", path = "/site" } }
  server_origins   = { api = { domain_name = "api.example.com" } }
  default_behavior = { origin = "files" }
}

run "caches_only_what_is_the_same_for_everyone" {
  command = plan

  variables {
    behaviors = [{ path = "/api/*", origin = "api" }, { path = "/logo", origin = "api", cache = true }]
  }

  assert {
    condition     = aws_cloudfront_distribution.this.default_cache_behavior[0].cache_policy_id == local.caching_optimized
    error_message = "A bucket must be cached."
  }

  assert {
    condition = [for it in aws_cloudfront_distribution.this.ordered_cache_behavior : [it.cache_policy_id, it.origin_request_policy_id == local.all_viewer_except_host]] == [
      [local.caching_disabled, true],
      [local.caching_optimized, false],
    ]
    error_message = "A server must see a viewer's cookies only where nothing is cached."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    default_behavior = { origin = "missing" }
    domains          = { names = ["www.example.com"], certificate_arn = "arn:aws:acm:eu-west-1:123456789012:certificate/1" }
    web_acl_arn      = "arn:aws:wafv2:eu-west-1:123456789012:regional/webacl/web/1"
  }

  expect_failures = [var.default_behavior, var.domains, var.web_acl_arn]
}
