resource "aws_lb" "this" {
  name               = var.name
  load_balancer_type = "application"
  internal           = var.internal
  subnets            = var.subnet_ids
  security_groups    = var.security_group_ids
  idle_timeout       = var.idle_timeout

  drop_invalid_header_fields = true
  enable_deletion_protection = var.deletion_protection

  dynamic "access_logs" {
    for_each = var.access_logs[*]

    content {
      enabled = true
      bucket  = access_logs.value.bucket_id
      prefix  = coalesce(access_logs.value.prefix, var.name)
    }
  }

  tags = var.tags
}

resource "aws_lb_target_group" "this" {
  for_each = var.target_groups

  # A group that a listener uses cannot be deleted, so its successor comes first, and needs another name. The name
  # therefore ends in a hash of what forces a replacement.
  name = coalesce(each.value.name, format(
    "%s-%.6s",
    substr("${var.name}-${each.key}", 0, 25),
    sha1(join(" ", [
      var.name, each.key, var.vpc_id, each.value.port, each.value.protocol, each.value.protocol_version, each.value.target_type,
    ])),
  ))

  vpc_id               = var.vpc_id
  port                 = each.value.port
  protocol             = each.value.protocol
  protocol_version     = each.value.protocol_version
  target_type          = each.value.target_type
  deregistration_delay = each.value.deregistration_delay

  # A gRPC server answers a method that it lacks with the status 12, which shows that it runs.
  health_check {
    protocol            = each.value.protocol
    path                = coalesce(each.value.health_check.path, each.value.protocol_version == "GRPC" ? "/AWS.ALB/healthcheck" : "/")
    matcher             = coalesce(each.value.health_check.matcher, each.value.protocol_version != "GRPC" ? "200-399" : each.value.health_check.path == null ? "12" : "0")
    interval            = each.value.health_check.interval
    timeout             = each.value.health_check.timeout
    healthy_threshold   = 2
    unhealthy_threshold = 3
  }

  tags = var.tags

  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_lb_listener" "this" {
  for_each = var.listeners

  load_balancer_arn = aws_lb.this.arn
  protocol          = each.value.protocol
  port              = coalesce(each.value.port, each.value.protocol == "HTTPS" ? 443 : 80)
  certificate_arn   = each.value.certificate_arn
  ssl_policy        = each.value.protocol == "HTTPS" ? each.value.ssl_policy : null

  default_action {
    type             = each.value.target_group != null ? "forward" : each.value.redirect_to_https ? "redirect" : "fixed-response"
    target_group_arn = each.value.target_group == null ? null : aws_lb_target_group.this[each.value.target_group].arn

    dynamic "redirect" {
      for_each = each.value.redirect_to_https ? [true] : []

      content {
        protocol    = "HTTPS"
        port        = "443"
        status_code = "HTTP_301"
      }
    }

    dynamic "fixed_response" {
      for_each = each.value.target_group == null && !each.value.redirect_to_https ? [true] : []

      content {
        content_type = "text/plain"
        status_code  = "404"
      }
    }
  }

  tags = var.tags
}

resource "aws_lb_listener_rule" "this" {
  for_each = var.rules

  listener_arn = aws_lb_listener.this[each.value.listener].arn
  priority     = each.value.priority

  action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.this[each.value.target_group].arn
  }

  dynamic "condition" {
    for_each = length(each.value.hosts) > 0 ? [true] : []

    content {
      host_header {
        values = each.value.hosts
      }
    }
  }

  dynamic "condition" {
    for_each = length(each.value.paths) > 0 ? [true] : []

    content {
      path_pattern {
        values = each.value.paths
      }
    }
  }

  tags = merge(var.tags, { Name = each.key })
}

resource "aws_wafv2_web_acl_association" "this" {
  count = var.firewall == null ? 0 : 1

  resource_arn = aws_lb.this.arn
  web_acl_arn  = var.firewall.web_acl_arn
}
