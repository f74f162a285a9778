name: Accept drift

on:
  workflow_dispatch:
    inputs:
      select: {description: "Stacks to scan, such as aws/dev", type: string}

permissions: {}

jobs:
  accept:
    uses: acme/y-iac/.github/workflows/accept.yml@v0.1.0
    permissions: # The App, and not the job's token, writes the branch and the pull request.
      contents: read
      id-token: write
    with:
      select: ${{ inputs.select }}
      app-id: ${{ vars.IAC_ACCEPT_APP_ID }}
    secrets:
      IAC_ACCEPT_APP_KEY: ${{ secrets.IAC_ACCEPT_APP_KEY }}
