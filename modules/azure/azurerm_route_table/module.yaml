description: A route table and its routes. Routes that a service such as AKS adds are left alone.
category: network
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
imports:
  azurerm_route.this: ${main.id}/routes/${self.name}
