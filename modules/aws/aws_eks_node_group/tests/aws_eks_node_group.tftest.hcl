mock_provider "aws" {
  mock_data "aws_partition" {
    defaults = { partition = "aws" }
  }

  mock_resource "aws_iam_role" {
    defaults = { arn = "arn:aws:iam::123456789012:role/mock" }
  }

  mock_resource "aws_launch_template" {
    defaults = { id = "lt-1" }
  }
}

variables {
  name       = "general"
  cluster    = { name = "main", version = "1.35", security_group_id = "sg-cluster" }
  subnet_ids = ["subnet-1"]
}

run "follows_its_cluster_and_is_encrypted" {
  command = plan

  variables {
    security_group_ids = ["sg-1"]
    size               = 0
  }

  assert {
    condition     = aws_eks_node_group.this.version == "1.35" && aws_launch_template.this.vpc_security_group_ids == toset(["sg-cluster", "sg-1"])
    error_message = "Nodes must have the cluster's version, and keep its security group."
  }

  assert {
    condition     = aws_launch_template.this.block_device_mappings[0].ebs[0].encrypted == "true" && aws_launch_template.this.metadata_options[0].http_tokens == "required"
    error_message = "Disks must be encrypted, and metadata must need a token."
  }

  assert {
    condition     = aws_eks_node_group.this.scaling_config[0].max_size == 1
    error_message = "An empty group must keep the maximum that EKS needs."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    ami_type = "BOTTLEROCKET_x86_64"
    min_size = 3
    taints   = { gpu = { effect = "NoSchedule" } }
  }

  expect_failures = [var.ami_type, var.min_size, var.taints]
}
