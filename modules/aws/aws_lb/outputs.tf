locals {
  arns_by_type = {
    for type in ["ip", "instance"] :
    type => [for key, group in var.target_groups : aws_lb_target_group.this[key].arn if group.target_type == type]
  }
}

output "id" {
  description = "ID of the balancer."
  value       = aws_lb.this.id
}

output "arn" {
  description = "ARN of the balancer."
  value       = aws_lb.this.arn
}

output "arn_suffix" {
  description = "The balancer's `LoadBalancer` dimension in CloudWatch."
  value       = aws_lb.this.arn_suffix
}

output "dns_name" {
  description = "Host name of the balancer."
  value       = aws_lb.this.dns_name
}

output "alias" {
  description = "The `alias` of a DNS record that leads to the balancer."
  value       = { name = aws_lb.this.dns_name, zone_id = aws_lb.this.zone_id, evaluate_target_health = true }
}

output "target_group_arns" {
  description = "ARN of each target group, by its key."
  value       = { for key, group in aws_lb_target_group.this : key => group.arn }

  # ECS refuses a target group that no listener uses yet.
  depends_on = [aws_lb_listener.this, aws_lb_listener_rule.this]
}

output "ip_target_group_arn" {
  description = "ARN of the target group of the type `ip`, or null unless there is exactly one."
  value       = length(local.arns_by_type.ip) == 1 ? local.arns_by_type.ip[0] : null

  # ECS refuses a target group that no listener uses yet.
  depends_on = [aws_lb_listener.this, aws_lb_listener_rule.this]
}

output "instance_target_group_arn" {
  description = "ARN of the target group of the type `instance`, or null unless there is exactly one."
  value       = length(local.arns_by_type.instance) == 1 ? local.arns_by_type.instance[0] : null
}

output "listener_arns" {
  description = "ARN of each listener, by its key."
  value       = { for key, listener in aws_lb_listener.this : key => listener.arn }
}
