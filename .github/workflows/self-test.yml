# Tries what the pipeline assumes of GitHub, with no cloud. workflows/self-test.yml calls it.
# It has the pipeline's shape: a caller, this workflow, and an inner one that waits in an environment twice.
name: Y-IaC self-test

on:
  workflow_call:
    inputs:
      platform:
        description: The repository in the caller's `uses`, as OWNER/NAME.
        type: string
        required: true
      ref:
        description: The ref in the caller's `uses`.
        type: string
        required: true
      runner:
        description: The runner for both rounds.
        type: string
        default: ubuntu-latest
      timeout-minutes:
        description: Each job's time limit.
        type: number
        default: 30
    secrets:
      SELF_TEST_SECRET: {required: false}
      platform-token: {required: false}

permissions: {}

jobs:
  round-1:
    uses: ./.github/workflows/self-test-round.yml
    with:
      round: 1
      platform: ${{ inputs.platform }}
      ref: ${{ inputs.ref }}
      runner: ${{ inputs.runner }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
    permissions: &permissions
      actions: read
      contents: read
      id-token: write

  round-2:
    needs: round-1
    uses: ./.github/workflows/self-test-round.yml
    with:
      round: 2
      platform: ${{ inputs.platform }}
      ref: ${{ inputs.ref }}
      runner: ${{ inputs.runner }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
    permissions: *permissions
    secrets:
      SELF_TEST_SECRET: ${{ secrets.SELF_TEST_SECRET }}
      platform-token: ${{ secrets.platform-token }}
