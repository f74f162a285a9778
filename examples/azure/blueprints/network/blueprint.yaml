description: A hub with private DNS and logs, peered with a spoke for the cluster.
inputs:
  hub_range: {type: string, description: The hub's addresses.}
  spoke_range: {type: string, description: The spoke's addresses.}
