aws_ecr_repository:
  shop: {expire_untagged_days: 14}
