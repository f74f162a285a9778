mock_provider "aws" {
  mock_data "aws_ami" {
    defaults = { root_device_name = "/dev/sda1" }
  }

  mock_resource "aws_launch_template" {
    defaults = { id = "lt-1" }
  }
}

variables {
  name               = "workers"
  ami                = "ami-1"
  instance_types     = ["m7i.large"]
  subnet_ids         = ["subnet-1"]
  security_group_ids = ["sg-1"]
}

run "encrypts_the_images_own_root" {
  command = plan

  variables {
    max_size          = 3
    target_group_arns = ["arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/web/1"]
  }

  assert {
    condition     = [for it in aws_launch_template.this.block_device_mappings : "${it.device_name} ${it.ebs[0].encrypted}"] == ["/dev/sda1 true"]
    error_message = "The image's root device must be encrypted."
  }

  assert {
    condition     = aws_launch_template.this.network_interfaces[0].associate_public_ip_address == "false"
    error_message = "Machines must be private."
  }

  assert {
    condition     = aws_autoscaling_group.this.health_check_type == "ELB" && length(aws_autoscaling_policy.cpu) == 1
    error_message = "A balancer's checks must count, and a range of sizes must scale."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    max_size          = 0
    spot_percent      = 101
    target_group_arns = [null]
  }

  expect_failures = [var.max_size, var.spot_percent, var.target_group_arns]
}
