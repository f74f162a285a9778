# Compares this commit with a baseline on every consumer in inventory.yaml.
# It holds their plan credentials, so no pull request starts it.
name: Compatibility

on:
  workflow_call:
    inputs:
      timeout-minutes: &timeout
        description: The job's time limit
        type: number
        default: 120
    secrets:
      CONSUMERS_TOKEN: {required: false}
      CONSUMERS_APP_KEY: {required: false}
      REPO_SUBSCRIPTION_MAPPING: {required: false}
  workflow_dispatch:
    inputs:
      baseline:
        description: release:previous, release:TAG or a git ref
        type: string
        default: release:previous
      all:
        description: Plan every stack, not only those that differ
        type: boolean
      timeout-minutes: *timeout

permissions: {}

jobs:
  compat:
    runs-on: ${{ vars.IAC_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: ${{ fromJSON(inputs.timeout-minutes) }} # A manual run passes the number as text.
    permissions:
      contents: read
      id-token: write # For the consumers' plan identities.
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Compare
        uses: ./
        with:
          args: compat --baseline ${{ inputs.baseline || 'release:previous' }} ${{ inputs.all && '--all' || '' }}
          cache: false
          repository: ${{ github.repository }}
          token: ${{ github.token }}
        env:
          YIAC_PLATFORM_TOKEN: ${{ github.token }}
          YIAC_GITHUB_TOKEN: ${{ secrets.CONSUMERS_TOKEN }}
          YIAC_APP_ID: ${{ vars.CONSUMERS_APP_ID }}
          YIAC_APP_PRIVATE_KEY: ${{ secrets.CONSUMERS_APP_KEY }}
          REPO_SUBSCRIPTION_MAPPING: ${{ secrets.REPO_SUBSCRIPTION_MAPPING }}
