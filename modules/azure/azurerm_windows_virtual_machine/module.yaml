description: A Windows machine with its network interface and disk attachments, and no public address unless given one.
category: compute
stateful: true
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  identity_names: {module: azurerm_user_assigned_identity, output: id, input: identity_ids}
  subnet_name: {module: azurerm_subnet, output: id, input: subnet_id}
  public_ip_name: {module: azurerm_public_ip, output: id, input: public_ip_address_id}
  network_security_group_name: {module: azurerm_network_security_group, output: association, input: network_security_group}
  application_security_group_names: {module: azurerm_application_security_group, output: id, input: application_security_group_ids}
  managed_disk_name: {module: azurerm_managed_disk, output: id, input: managed_disk_id}
imports:
  azurerm_network_interface.this: ${main.network_interface_ids[0]}
  azurerm_network_interface_security_group_association.this: ${main.network_interface_ids[0]}|${self.network_security_group_id}
  azurerm_network_interface_application_security_group_association.this: ${main.network_interface_ids[0]}|${self.application_security_group_id}
  azurerm_virtual_machine_data_disk_attachment.this: ${main.id}/dataDisks/${basename(self.managed_disk_id)}
  azurerm_virtual_machine_extension.this: ${main.id}/extensions/${self.name}
