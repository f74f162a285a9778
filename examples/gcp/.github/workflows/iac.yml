name: IaC

on:
  pull_request:
  merge_group:
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      select: {description: "Stacks to run, such as gcp/dev", type: string}
      mode: {description: What to do, type: choice, options: [plan, apply]}
      break-glass: {description: "During a freeze, why this must apply", type: string}
      replace: {description: "Entries to replace, as STACK:ENTRY", type: string}

permissions: {}

jobs:
  iac:
    uses: acme/y-iac/.github/workflows/pipeline.yml@v0.1.0
    permissions: # The most that any job gets; each takes only what it needs.
      actions: read
      contents: read
      deployments: write
      id-token: write
      pull-requests: write
    with:
      select: ${{ inputs.select }}
      mode: ${{ inputs.mode }}
      break-glass: ${{ inputs.break-glass }}
      replace: ${{ inputs.replace }}
