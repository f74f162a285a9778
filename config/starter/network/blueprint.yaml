description: One private network.
inputs:
  cidr: {type: string, description: Its range of addresses.}
