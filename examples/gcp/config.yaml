backend: {type: gcs, key: infra-gcp, bucket: acme-state}

workflow:
  iac_github_org: acme
  iac_shared_repo: y-iac
  iac_shared_module_ref: v0.1.0

gcp_projects:
  dev:
    id: acme-dev
    region: europe-west1
    workload_identity_provider: projects/111111111111/locations/global/workloadIdentityPools/iac/providers/github
    plan_service_account: iac-plan
    apply_service_account: iac-apply
  live:
    id: acme-live
    region: europe-west1
    workload_identity_provider: projects/222222222222/locations/global/workloadIdentityPools/iac/providers/github
    plan_service_account: iac-plan
    apply_service_account: iac-apply
    production: true

vars:
  image: us-docker.pkg.dev/cloudrun/container/hello # Google's sample, until you have an image of your own

common_tags:
  managed_by: terraform
  owner: platform
  environment: !var yiac.env

policy:
  required_tags: [owner, managed_by, environment]
  allowed_regions: [europe-west1]
  allowed_vm_skus: [e2-standard-*]
