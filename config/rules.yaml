# The rules that no consumer can loosen. docs/security-team.md explains each key.

# The least that a stack's settings may ask.
floors:
  all:
    # gates: {opa: soft-mandatory}
    # policy: {allowed_regions: [eu-west-1, westeurope]}
  production:
    # gates: {opa: mandatory}
    # approval: reviewers

# The only accounts that a repository may use. "*" stands for each repository that is not listed.
accounts:
  # acme/infra-aws: ["012345678901"]

# Every stack that uses one of these accounts is production.
production_accounts: []

# One of these people must approve a pull request that adds a waiver or loosens a gate.
waiver_approvers: []
