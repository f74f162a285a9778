default_gcp_project: live
after: [gcp/dev]
vars: {cidr: 10.1.0.0/16}
use:
  network: {blueprint: gcp_network}
  shop:
    blueprint: gcp_service
    with:
      ingress: all
      invokers: {staff: "group:staff@example.com"} # `allow_unauthenticated: true` admits anyone, and needs a waiver
      min_instances: 2
      database_availability: REGIONAL
  cluster:
    blueprint: gcp_cluster
    with: {machine_type: e2-standard-4, max_nodes_per_zone: 6, release_channel: STABLE}
