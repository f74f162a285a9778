backend:
  type: s3
  key: infra-aws
  bucket: acme-state
  region: eu-west-1

workflow:
  iac_github_org: acme
  iac_shared_repo: y-iac
  iac_shared_module_ref: v0.1.0

aws_accounts:
  management: {id: 123456789012, region: eu-west-1, plan_role: iac-plan, apply_role: iac-apply}

policy:
  required_tags: [owner, managed_by]
