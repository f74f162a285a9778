default_gcp_project: dev
vars: {cidr: 10.0.0.0/16}
use:
  network: {blueprint: gcp_network}
  shop: {blueprint: gcp_service, with: {database_tier: db-g1-small}}
  cluster: {blueprint: gcp_cluster, with: {spot: true}}
