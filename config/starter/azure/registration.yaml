
# The provider registers the usual services in a new subscription, but not container apps. Once is enough.
providers:
  azurerm:
    resource_providers_to_register: [Microsoft.App]
