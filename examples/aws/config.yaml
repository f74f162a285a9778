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
  dev: {id: 123456789012, region: eu-west-1, plan_role: iac-plan, apply_role: iac-apply}
  staging: {id: 234567890123, region: eu-west-1, plan_role: iac-plan, apply_role: iac-apply}
  live-eu: {id: 345678901234, region: eu-west-1, plan_role: iac-plan, apply_role: iac-apply, production: true}
  live-us: {id: 345678901234, region: us-east-2, plan_role: iac-plan, apply_role: iac-apply, production: true}

vars:
  prefix: !sub "shop-${yiac.env}"
  domain: !sub "${yiac.env}.shop.example.com"

common_tags:
  managed_by: terraform
  owner: platform
  environment: !var yiac.env

policy:
  required_tags: [owner, managed_by]
