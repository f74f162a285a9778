# Reports on the consumers in inventory.yaml: a candidate's trial, or with no candidate, their refs and modules.
name: Consumers

on:
  workflow_dispatch:
    inputs:
      candidate:
        description: The candidate to open pull requests for and report on, such as v1.2.0-rc.1
        type: string
      options:
        description: For a candidate, such as --days 3, --excuse RUN or --dry-run
        type: string
      timeout-minutes:
        description: The job's time limit
        type: number
        default: 60

permissions: {}

# Two runs at once would push the same branch.
concurrency:
  group: consumers

jobs:
  report:
    runs-on: ${{ vars.IAC_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: ${{ fromJSON(inputs.timeout-minutes) }} # A manual run passes the number as text.
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - name: Report
        uses: ./
        with:
          args: ${{ inputs.candidate && format('release {0} {1}', inputs.candidate, inputs.options) || 'inventory' }}
          cache: false
          repository: ${{ github.repository }}
          token: ${{ github.token }}
        env:
          YIAC_PLATFORM_TOKEN: ${{ github.token }}
          YIAC_GITHUB_TOKEN: ${{ secrets.CONSUMERS_TOKEN }}
          YIAC_APP_ID: ${{ vars.CONSUMERS_APP_ID }}
          YIAC_APP_PRIVATE_KEY: ${{ secrets.CONSUMERS_APP_KEY }}
