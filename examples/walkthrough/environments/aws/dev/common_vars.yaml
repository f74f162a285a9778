default_aws_account: management
common_tags:
  managed_by: terraform
  owner: platform
