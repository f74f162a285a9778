# One round of self-test.yml. The first takes an approval and reads the platform, and the second reports.
name: Y-IaC self-test round

on:
  workflow_call:
    inputs:
      round: {type: number, required: true}
      platform: {type: string, required: true}
      ref: {type: string, required: true}
      runner: {type: string, required: true}
      timeout-minutes: {type: number, required: true}
    secrets:
      SELF_TEST_SECRET: {required: false}
      platform-token: {required: false}

permissions: {}

jobs:
  approve:
    runs-on: ${{ inputs.runner }}
    timeout-minutes: ${{ inputs.timeout-minutes }}
    # No input chooses this: a cloud that trusts the platform's workflows tells them apart by the environment.
    environment: yiac-self-test
    concurrency:
      group: yiac-self-test
      queue: max
    permissions:
      actions: read
      contents: read
      id-token: write # Only to read the token's claims.
    steps:
      # The inputs stand in where `job` lacks these, so that the report can say so.
      - name: Check out the platform
        uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          repository: ${{ job.workflow_repository || inputs.platform }}
          ref: ${{ job.workflow_sha || inputs.ref }}
          token: ${{ secrets.platform-token || github.token }}
          path: platform
          persist-credentials: false
      - name: Report
        if: inputs.round == 2
        uses: ./platform
        with:
          args: self-test
          cache: false
          repository: ${{ inputs.platform }}
          token: ${{ secrets.platform-token }}
        env:
          YIAC_GITHUB_TOKEN: ${{ github.token }}
          YIAC_SELF_TEST_PLATFORM: ${{ inputs.platform }}
          YIAC_SELF_TEST_REF: ${{ inputs.ref }}
          YIAC_SELF_TEST_SECRET: ${{ secrets.SELF_TEST_SECRET }}
          YIAC_WORKFLOW_REPOSITORY: ${{ job.workflow_repository }}
          YIAC_WORKFLOW_SHA: ${{ job.workflow_sha }}
