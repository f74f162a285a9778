aws_s3_bucket:
  assets: {name: acme-dev-assets}
