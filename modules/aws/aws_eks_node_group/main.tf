data "aws_partition" "current" {}

locals {
  full_name = "${var.cluster.name}-${var.name}"
}

resource "aws_iam_role" "this" {
  name                 = coalesce(var.iam_role_name, "${local.full_name}-node")
  permissions_boundary = var.permissions_boundary

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Principal = { Service = "ec2.amazonaws.com" }, Action = "sts:AssumeRole" }]
  })

  tags = var.tags
}

resource "aws_iam_role_policy_attachment" "this" {
  for_each = setunion(["AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryPullOnly"], var.aws_managed_policies)

  role       = aws_iam_role.this.name
  policy_arn = "arn:${data.aws_partition.current.partition}:iam::aws:policy/${each.key}"

  # An entry's `depends_on` can hide the partition from a plan, which would then detach the policy for a while.
  lifecycle {
    ignore_changes = [policy_arn]
  }
}

resource "aws_launch_template" "this" {
  name                   = "${local.full_name}-node"
  update_default_version = true

  # EKS adds the cluster's group only to a template that has none.
  vpc_security_group_ids = concat([var.cluster.security_group_id], var.security_group_ids)

  block_device_mappings {
    device_name = "/dev/xvda"

    ebs {
      volume_type           = "gp3"
      volume_size           = var.disk_size
      encrypted             = true
      kms_key_id            = var.kms_key_arn
      delete_on_termination = true
    }
  }

  # One hop keeps the node's role from pods that are not on the host's network.
  metadata_options {
    http_endpoint               = "enabled"
    http_tokens                 = "required"
    http_put_response_hop_limit = 1
  }

  dynamic "tag_specifications" {
    for_each = ["instance", "volume"]

    content {
      resource_type = tag_specifications.value
      tags          = merge({ Name = local.full_name }, var.tags)
    }
  }

  tags = var.tags
}

resource "aws_eks_node_group" "this" {
  cluster_name    = var.cluster.name
  node_group_name = var.name
  node_role_arn   = aws_iam_role.this.arn
  subnet_ids      = var.subnet_ids

  version         = coalesce(var.kubernetes_version, var.cluster.version)
  release_version = var.release_version
  ami_type        = var.ami_type
  instance_types  = var.instance_types
  capacity_type   = var.spot ? "SPOT" : "ON_DEMAND"
  labels          = var.node_labels

  launch_template {
    id      = aws_launch_template.this.id
    version = aws_launch_template.this.latest_version
  }

  scaling_config {
    desired_size = var.size
    min_size     = coalesce(var.min_size, var.size)
    max_size     = coalesce(var.max_size, max(var.size, 1))
  }

  update_config {
    max_unavailable = var.max_unavailable
  }

  dynamic "taint" {
    for_each = var.taints

    content {
      key    = taint.key
      value  = taint.value.value
      effect = taint.value.effect
    }
  }

  tags = var.tags

  # Nodes need the policies to join the cluster, and to release their network interfaces.
  depends_on = [aws_iam_role_policy_attachment.this]
}
