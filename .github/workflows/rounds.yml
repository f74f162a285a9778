# The rounds in which pipeline.yml applies. Each runs only if the one before asks for it.
# They have a file of their own so that a pull request shows one skipped check for them all.
# Not for consumers.
name: Y-IaC rounds

on:
  workflow_call:
    inputs:
      artifacts: {type: string, required: true}
      manifest: {type: string, required: true}
      working-directory: {type: string, required: false}
      max-parallel: {type: number, required: true}
      plan-timeout-minutes: {type: number, required: true}
      runner: {type: string, required: true}
      serial-apply: {type: boolean, required: true}
      timeout-minutes: {type: number, required: true}
      apply-timeout-minutes: {type: number, required: true}
    secrets:
      stack-secrets: {required: false}
      module-tokens: {required: false}
      platform-token: {required: false}
      ARM_CLIENT_SECRET: {required: false}
      IAC_GITHUB_APP_KEY: {required: false}

permissions: {}

jobs:
  round-1:
    if: ${{ !cancelled() }}
    uses: ./.github/workflows/wave.yml
    with:
      round: 1
      artifacts: ${{ inputs.artifacts }}
      manifest: ${{ inputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      max-parallel: ${{ inputs.max-parallel }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: &permissions
      actions: read
      contents: read
      deployments: write
      id-token: write
      pull-requests: read
    secrets: &secrets
      stack-secrets: ${{ secrets.stack-secrets }}
      module-tokens: ${{ secrets.module-tokens }}
      platform-token: ${{ secrets.platform-token }}
      ARM_CLIENT_SECRET: ${{ secrets.ARM_CLIENT_SECRET }}
      IAC_GITHUB_APP_KEY: ${{ secrets.IAC_GITHUB_APP_KEY }}

  round-2:
    needs: round-1
    if: ${{ !cancelled() && needs.round-1.outputs.plans }}
    uses: ./.github/workflows/wave.yml
    with:
      round: 2
      artifacts: ${{ inputs.artifacts }}
      manifest: ${{ inputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      max-parallel: ${{ inputs.max-parallel }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: *permissions
    secrets: *secrets

  round-3:
    needs: round-2
    if: ${{ !cancelled() && needs.round-2.outputs.plans }}
    uses: ./.github/workflows/wave.yml
    with:
      round: 3
      artifacts: ${{ inputs.artifacts }}
      manifest: ${{ inputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      max-parallel: ${{ inputs.max-parallel }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: *permissions
    secrets: *secrets

  round-4:
    needs: round-3
    if: ${{ !cancelled() && needs.round-3.outputs.plans }}
    uses: ./.github/workflows/wave.yml
    with:
      round: 4
      artifacts: ${{ inputs.artifacts }}
      manifest: ${{ inputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      max-parallel: ${{ inputs.max-parallel }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: *permissions
    secrets: *secrets

  round-5:
    needs: round-4
    if: ${{ !cancelled() && needs.round-4.outputs.plans }}
    uses: ./.github/workflows/wave.yml
    with:
      round: 5
      artifacts: ${{ inputs.artifacts }}
      manifest: ${{ inputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      max-parallel: ${{ inputs.max-parallel }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: *permissions
    secrets: *secrets

  round-6:
    needs: round-5
    if: ${{ !cancelled() && needs.round-5.outputs.plans }}
    uses: ./.github/workflows/wave.yml
    with:
      round: 6
      artifacts: ${{ inputs.artifacts }}
      manifest: ${{ inputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      max-parallel: ${{ inputs.max-parallel }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: *permissions
    secrets: *secrets

  round-7:
    needs: round-6
    if: ${{ !cancelled() && needs.round-6.outputs.plans }}
    uses: ./.github/workflows/wave.yml
    with:
      round: 7
      artifacts: ${{ inputs.artifacts }}
      manifest: ${{ inputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      max-parallel: ${{ inputs.max-parallel }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: *permissions
    secrets: *secrets

  round-8:
    needs: round-7
    if: ${{ !cancelled() && needs.round-7.outputs.plans }}
    uses: ./.github/workflows/wave.yml
    with:
      round: 8
      artifacts: ${{ inputs.artifacts }}
      manifest: ${{ inputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      max-parallel: ${{ inputs.max-parallel }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: *permissions
    secrets: *secrets
