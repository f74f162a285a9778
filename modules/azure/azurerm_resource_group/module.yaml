description: A resource group, whose region its members inherit, with an optional lock.
category: management
imports:
  azurerm_management_lock.group: ${main.id}/providers/Microsoft.Authorization/locks/${self.name}
