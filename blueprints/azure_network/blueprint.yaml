description: A virtual network with a subnet for machines and one for private endpoints, a NAT gateway, private DNS zones and a log workspace.
inputs:
  cidr:
    type: string
    description: The network's range, such as a /16. The two subnets take its first eighth, and the rest is for services and clusters.
  location:
    type: string
    description: The region, such as westeurope.
  private_dns_zones:
    type: map(string)
    description: The zones that private endpoints share. Each key makes an entry called `private-KEY`, and azure_service needs `postgres`.
    default:
      blob: privatelink.blob.core.windows.net
      postgres: privatelink.postgres.database.azure.com
      registry: privatelink.azurecr.io
      vault: privatelink.vaultcore.azure.net
  security_rules:
    description: Rules of the two subnets, as in azurerm_network_security_group. With none, only the network and its peers get in.
    default: {}
  prefix:
    type: string
    description: Starts the name of the network and of each of its parts.
    default: !var yiac.env
