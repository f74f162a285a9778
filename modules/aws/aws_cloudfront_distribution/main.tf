locals {
  # AWS's managed policies have the same IDs in every account.
  caching_optimized      = "658327ea-f89d-4fab-a63d-7e88639e58f6"
  caching_disabled       = "4135ea2d-6df8-44a3-9df3-4b5a84be39ad"
  all_viewer_except_host = "b689b0a8-53d0-40ab-baf2-68738e2966ac"
  security_headers       = "67f7725c-6f97-4210-82d7-5512b31e9d03"

  given_behaviors = [
    for it in concat([merge(var.default_behavior, { path = "*" })], var.behaviors) :
    merge(it, { is_bucket = contains(keys(var.bucket_origins), it.origin) })
  ]

  # The default behavior comes first.
  behaviors = [
    for it in local.given_behaviors : merge(it, {
      allowed_methods = it.is_bucket ? ["GET", "HEAD"] : ["GET", "HEAD", "OPTIONS", "PUT", "POST", "PATCH", "DELETE"]
      cache_policy_id = coalesce(it.cache_policy_id, coalesce(it.cache, it.is_bucket) ? local.caching_optimized : local.caching_disabled)
      # A cached answer goes to everyone, so the server must not see whose request it answers.
      origin_request_policy_id = (
        it.is_bucket || it.cache == true || it.cache_policy_id != null
        ? it.origin_request_policy_id
        : coalesce(it.origin_request_policy_id, local.all_viewer_except_host)
      )
      response_headers_policy_id = coalesce(it.response_headers_policy_id, local.security_headers)
    })
  ]
}

resource "aws_cloudfront_origin_access_control" "this" {
  count = length(var.bucket_origins) == 0 ? 0 : 1

  name                              = var.name
  origin_access_control_origin_type = "s3"
  signing_behavior                  = "always"
  signing_protocol                  = "sigv4"

  # AWS refuses to delete one that is in use. This makes the engine update the distribution first.
  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_cloudfront_distribution" "this" {
  enabled             = var.enabled
  comment             = var.name
  aliases             = one(var.domains[*].names)
  default_root_object = var.default_root_object
  price_class         = var.price_class
  web_acl_id          = var.web_acl_arn
  http_version        = "http2and3"
  is_ipv6_enabled     = true

  dynamic "origin" {
    for_each = var.bucket_origins

    content {
      origin_id                = origin.key
      domain_name              = origin.value.bucket_domain_name
      origin_path              = origin.value.path
      origin_access_control_id = aws_cloudfront_origin_access_control.this[0].id
    }
  }

  dynamic "origin" {
    for_each = var.server_origins

    content {
      origin_id   = origin.key
      domain_name = origin.value.domain_name
      origin_path = origin.value.path

      custom_origin_config {
        origin_protocol_policy = "https-only"
        origin_ssl_protocols   = ["TLSv1.2"]
        origin_read_timeout    = origin.value.read_timeout
        https_port             = origin.value.port
        http_port              = 80
      }

      dynamic "custom_header" {
        for_each = origin.value.headers

        content {
          name  = custom_header.key
          value = custom_header.value
        }
      }
    }
  }

  default_cache_behavior {
    target_origin_id           = local.behaviors[0].origin
    viewer_protocol_policy     = "redirect-to-https"
    allowed_methods            = local.behaviors[0].allowed_methods
    cached_methods             = ["GET", "HEAD"]
    compress                   = true
    cache_policy_id            = local.behaviors[0].cache_policy_id
    origin_request_policy_id   = local.behaviors[0].origin_request_policy_id
    response_headers_policy_id = local.behaviors[0].response_headers_policy_id

    dynamic "function_association" {
      for_each = local.behaviors[0].function_arns

      content {
        event_type   = function_association.key
        function_arn = function_association.value
      }
    }
  }

  dynamic "ordered_cache_behavior" {
    for_each = slice(local.behaviors, 1, length(local.behaviors))
    iterator = behavior

    content {
      path_pattern               = behavior.value.path
      target_origin_id           = behavior.value.origin
      viewer_protocol_policy     = "redirect-to-https"
      allowed_methods            = behavior.value.allowed_methods
      cached_methods             = ["GET", "HEAD"]
      compress                   = true
      cache_policy_id            = behavior.value.cache_policy_id
      origin_request_policy_id   = behavior.value.origin_request_policy_id
      response_headers_policy_id = behavior.value.response_headers_policy_id

      dynamic "function_association" {
        for_each = behavior.value.function_arns

        content {
          event_type   = function_association.key
          function_arn = function_association.value
        }
      }
    }
  }

  dynamic "custom_error_response" {
    for_each = var.error_pages

    content {
      error_code         = custom_error_response.key
      response_code      = coalesce(custom_error_response.value.status, custom_error_response.key)
      response_page_path = custom_error_response.value.path
    }
  }

  restrictions {
    geo_restriction {
      restriction_type = "none"
    }
  }

  # With CloudFront's own certificate, AWS sets the least version to TLSv1 whatever is asked.
  viewer_certificate {
    cloudfront_default_certificate = var.domains == null
    acm_certificate_arn            = one(var.domains[*].certificate_arn)
    ssl_support_method             = var.domains == null ? null : "sni-only"
    minimum_protocol_version       = var.domains == null ? "TLSv1" : "TLSv1.2_2021"
  }

  tags = merge({ Name = var.name }, var.tags)
}
