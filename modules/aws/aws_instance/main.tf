locals {
  tags = merge({ Name = var.name }, var.tags)
}

resource "aws_instance" "this" {
  ami                    = var.ami
  instance_type          = var.instance_type
  subnet_id              = var.subnet_id
  private_ip             = var.private_ip
  vpc_security_group_ids = var.security_group_ids
  iam_instance_profile   = var.iam_instance_profile
  key_name               = var.key_name
  user_data              = var.user_data

  associate_public_ip_address = false
  disable_api_termination     = var.deletion_protection

  root_block_device {
    volume_type = "gp3"
    volume_size = var.disk_size
    encrypted   = true
    kms_key_id  = var.kms_key_arn
    tags        = local.tags
  }

  metadata_options {
    http_endpoint               = "enabled"
    http_tokens                 = "required"
    http_put_response_hop_limit = var.metadata_hop_limit
  }

  tags = local.tags

  # The provider reads an Elastic IP as this argument, and would replace the machine to remove it.
  lifecycle {
    ignore_changes = [associate_public_ip_address]
  }
}

resource "aws_ebs_volume" "this" {
  for_each = var.volumes

  availability_zone = aws_instance.this.availability_zone
  type              = each.value.type
  size              = each.value.size
  iops              = each.value.iops
  throughput        = each.value.throughput
  encrypted         = true
  kms_key_id        = var.kms_key_arn

  tags = merge(var.tags, { Name = "${var.name}-${each.key}" })

  # The zone is unknown while the machine is replaced, and the data must outlive that.
  lifecycle {
    ignore_changes = [availability_zone]
  }
}

resource "aws_volume_attachment" "this" {
  for_each = var.volumes

  instance_id = aws_instance.this.id
  volume_id   = aws_ebs_volume.this[each.key].id
  device_name = each.value.device_name

  # A mounted volume does not detach from a running machine.
  stop_instance_before_detaching = true
}

resource "aws_eip" "this" {
  count = var.elastic_ip ? 1 : 0

  domain   = "vpc"
  instance = aws_instance.this.id

  tags = local.tags
}
