description: A network in one region, with subnetworks for Cloud Run and GKE, Cloud NAT and private services access.
inputs:
  cidr:
    type: string
    description: >-
      The network's range, from /12 to /20. Pods take half of it, and each other use a sixteenth. A node takes a /24 for
      its pods, so a /16 holds 128 nodes and a /20 only 8.
  apis:
    type: list(string)
    description: The APIs to enable for the stacks that use this network, beside the network's own.
    default: [artifactregistry, container, iam, run, secretmanager, sqladmin]
  prefix:
    type: string
    description: Starts the name of the network and of each of its parts.
    default: !var yiac.env
