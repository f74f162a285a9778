description: The environment's DNS zone. Delegate the domain to its name servers, or no certificate can be validated.
inputs:
  domain: {type: string, description: The name that the shop has in this environment.}
