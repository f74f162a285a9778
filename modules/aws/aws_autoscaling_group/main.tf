locals {
  max_size = coalesce(var.max_size, var.min_size)
}

# A mapping for any other device than the image's own root would add a disk, and leave the root unencrypted.
data "aws_ami" "this" {
  count = var.root_device_name == null ? 1 : 0

  include_deprecated = true

  filter {
    name   = "image-id"
    values = [var.ami]
  }
}

resource "aws_launch_template" "this" {
  name                   = var.name
  image_id               = var.ami
  instance_type          = var.instance_types[0]
  key_name               = var.key_name
  user_data              = var.user_data == null ? null : base64encode(var.user_data)
  update_default_version = true

  network_interfaces {
    security_groups             = var.security_group_ids
    associate_public_ip_address = false
    delete_on_termination       = true
  }

  dynamic "iam_instance_profile" {
    for_each = var.iam_instance_profile[*]

    content {
      name = iam_instance_profile.value
    }
  }

  block_device_mappings {
    device_name = coalesce(var.root_device_name, one(data.aws_ami.this[*].root_device_name))

    ebs {
      volume_type           = "gp3"
      volume_size           = var.disk_size
      encrypted             = true
      kms_key_id            = var.kms_key_arn
      delete_on_termination = true
    }
  }

  metadata_options {
    http_endpoint               = "enabled"
    http_tokens                 = "required"
    http_put_response_hop_limit = var.metadata_hop_limit
  }

  dynamic "tag_specifications" {
    for_each = ["instance", "volume"]

    content {
      resource_type = tag_specifications.value
      tags          = merge({ Name = var.name }, var.tags)
    }
  }

  tags = var.tags
}

# The group has no desired capacity here, so an apply leaves alone what scaling chose.
resource "aws_autoscaling_group" "this" {
  name                = var.name
  min_size            = var.min_size
  max_size            = local.max_size
  vpc_zone_identifier = var.subnet_ids
  target_group_arns   = var.target_group_arns

  health_check_type         = length(var.target_group_arns) == 0 ? "EC2" : "ELB"
  health_check_grace_period = var.warmup_seconds
  default_instance_warmup   = var.warmup_seconds
  capacity_rebalance        = var.spot_percent > 0

  mixed_instances_policy {
    instances_distribution {
      on_demand_percentage_above_base_capacity = 100 - var.spot_percent
      spot_allocation_strategy                 = "price-capacity-optimized"
    }

    launch_template {
      launch_template_specification {
        launch_template_id = aws_launch_template.this.id
        version            = aws_launch_template.this.latest_version
      }

      dynamic "override" {
        for_each = var.instance_types

        content {
          instance_type = override.value
        }
      }
    }
  }

  # Each new machine starts before an old one stops.
  dynamic "instance_refresh" {
    for_each = var.replace_on_change ? [true] : []

    content {
      strategy = "Rolling"

      preferences {
        min_healthy_percentage = 100
        max_healthy_percentage = 110
      }
    }
  }

  dynamic "tag" {
    for_each = merge({ Name = var.name }, var.tags)

    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = false
    }
  }
}

resource "aws_autoscaling_policy" "cpu" {
  count = local.max_size > var.min_size ? 1 : 0

  name                   = "cpu"
  autoscaling_group_name = aws_autoscaling_group.this.name
  policy_type            = "TargetTrackingScaling"

  target_tracking_configuration {
    target_value = var.target_cpu_percent

    predefined_metric_specification {
      predefined_metric_type = "ASGAverageCPUUtilization"
    }
  }
}
