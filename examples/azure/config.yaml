backend:
  type: azurerm
  key: infra-azure
  storage_account_name: acmestate
  container_name: tfstate

workflow:
  iac_github_org: acme
  iac_shared_repo: y-iac
  iac_shared_module_ref: v0.1.0

common_tags:
  managed_by: terraform
  owner: platform
  environment: !var yiac.env

policy:
  required_tags: [owner, managed_by, environment]
  allowed_regions: [westeurope]
  allowed_vm_skus: [Standard_D*ds_v5]
