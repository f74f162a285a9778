# The catalog's virtual machines and AKS nodes encrypt at the host, which a new subscription does not allow.
# If yours already does, delete this file before the first apply.
resource.azurerm_resource_provider_feature_registration:
  host-encryption: {provider_name: Microsoft.Compute, name: EncryptionAtHost}
