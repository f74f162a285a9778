locals {
  # ECR wants the rule for any tag status last.
  expiries = concat(
    [for days in var.expire_untagged_days[*] : { tagStatus = "untagged", countType = "sinceImagePushed", countUnit = "days", countNumber = days }],
    [for images in var.keep_images[*] : { tagStatus = "any", countType = "imageCountMoreThan", countNumber = images }],
  )
}

resource "aws_ecr_repository" "this" {
  name                 = var.name
  image_tag_mutability = var.immutable_tags ? "IMMUTABLE" : "MUTABLE"
  force_delete         = var.force_delete

  image_scanning_configuration {
    scan_on_push = true
  }

  encryption_configuration {
    encryption_type = var.kms_key_arn == null ? "AES256" : "KMS"
    kms_key         = var.kms_key_arn
  }

  tags = var.tags
}

# Policies go with their repository. Unlike its name, its ID is unknown while it is replaced, so they are made again.
resource "aws_ecr_lifecycle_policy" "this" {
  count = length(local.expiries) == 0 ? 0 : 1

  repository = aws_ecr_repository.this.id
  policy = jsonencode({
    rules = [for at, selection in local.expiries : { rulePriority = at + 1, selection = selection, action = { type = "expire" } }]
  })
}

resource "aws_ecr_repository_policy" "this" {
  count = length(var.reader_arns) == 0 ? 0 : 1

  repository = aws_ecr_repository.this.id
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "Pull"
      Effect    = "Allow"
      Principal = { AWS = var.reader_arns }
      Action    = ["ecr:BatchCheckLayerAvailability", "ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"]
    }]
  })
}
