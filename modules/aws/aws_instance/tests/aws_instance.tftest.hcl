mock_provider "aws" {}

variables {
  name               = "tools"
  ami                = "ami-1"
  instance_type      = "t3.small"
  subnet_id          = "subnet-1"
  security_group_ids = ["sg-1"]
}

run "is_private_and_encrypted" {
  command = plan

  variables {
    volumes = { data = { device_name = "/dev/sdf", size = 100 } }
  }

  assert {
    condition     = aws_instance.this.root_block_device[0].encrypted && aws_ebs_volume.this["data"].encrypted
    error_message = "Every disk must be encrypted."
  }

  assert {
    condition     = !aws_instance.this.associate_public_ip_address && length(aws_eip.this) == 0 && aws_instance.this.metadata_options[0].http_tokens == "required"
    error_message = "The machine must be private, and metadata must need a token."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    kms_key_arn        = "arn:aws:kms:eu-west-1:123456789012:alias/data"
    ami                = "resolve:ssm:/latest"
    security_group_ids = []
    volumes            = { data = { device_name = "/dev/sdf", size = 100, type = "io2" } }
  }

  expect_failures = [var.kms_key_arn, var.ami, var.security_group_ids, var.volumes]
}
