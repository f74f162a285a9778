description: A VPC network with no automatic subnetworks, and Cloud NAT where asked for.
category: network
imports:
  google_compute_router.this: projects/${main.project}/regions/${self.region}/routers/${self.name}
  google_compute_router_nat.this: projects/${main.project}/regions/${self.region}/routers/${self.router}/${self.name}
