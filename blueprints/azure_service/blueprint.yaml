description: A container app with a private PostgreSQL server, in the network of azure_network. It signs in to the database and the registry with its own identity.
inputs:
  location:
    type: string
    description: The region, which must be the network's.
  subnet_cidr:
    type: string
    description: A free range of the network, of /27 or more, for this service alone.
  registry:
    type: string
    description: The name of the azurerm_container_registry entry that holds the image, in any stack of the environment.
  image:
    type: string
    description: The whole name of the image, such as acme.azurecr.io/orders:1.4.0. It must exist before the first apply.
  port:
    type: number
    description: The port on which the container takes HTTP.
    default: 8080
  health_path:
    type: string
    description: The path that answers once the container is ready.
    default: /healthz
  cpu:
    type: number
    description: CPUs of each replica, in steps of 0.25. Each CPU comes with 2 GiB.
    default: 0.5
  min_replicas: {type: number, description: The fewest replicas., default: 2}
  max_replicas: {type: number, description: The most replicas., default: 10}
  env:
    type: map(string)
    description: The container's variables, beside PGHOST, PGDATABASE, PGUSER, PGSSLMODE and AZURE_CLIENT_ID.
    default: {}
  internal:
    type: bool
    description: Whether only the network reaches the service, and not the internet. Changing it replaces the app and its environment.
    default: true
  zone_redundant:
    type: bool
    description: Whether replicas are spread over zones, which the region must have. Changing it replaces the app and its environment.
    default: true
  postgresql_version: {type: string, description: The database's major version., default: "17"}
  database_sku: {type: string, description: The database's tier and size., default: GP_Standard_D2ds_v5}
  database_standby:
    type: object({mode = string})
    description: "A standby for the database, as `{mode: ZoneRedundant}` or `{mode: SameZone}`."
    default: null
  network:
    type: string
    description: The stack that uses azure_network.
    default: network
  prefix:
    type: string
    description: Names the service and its parts, in at most 32 lower-case letters, digits and hyphens.
    default: !sub "${yiac.env}-${yiac.stack}"
