# One round of rounds.yml: reviews and applies what has been planned, and plans what
# needs the next round. Not for consumers.
#
# Consumers' apply identities may be bound to this file's name, so it must not change.
name: Y-IaC round

on:
  workflow_call:
    inputs:
      round: {type: number, required: true}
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
    outputs:
      plans:
        description: The plan jobs that ran for the next round. It is empty if no further round is needed.
        value: ${{ jobs.apply.outputs.plans || jobs.review.outputs.plans }}

permissions: {}

jobs:
  review:
    if: ${{ !cancelled() }}
    runs-on: ${{ vars.IAC_RUNNER || inputs.runner }}
    timeout-minutes: ${{ inputs.timeout-minutes }}
    permissions:
      actions: read
      contents: read
      deployments: write
      pull-requests: read
    outputs:
      jobs: ${{ steps.yiac.outputs.jobs }}
      plans: ${{ steps.yiac.outputs.plans }}
    steps:
      - &platform
        name: Check out the platform
        uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          token: ${{ secrets.platform-token || github.token }}
          path: platform
          persist-credentials: false
      - name: Download all results
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: ${{ inputs.artifacts }}-*
          merge-multiple: true
          path: ${{ runner.temp }}/yiac/in
      - name: Review
        id: yiac
        uses: ./platform
        with:
          args: ci review
          cache: false
          repository: ${{ job.workflow_repository }}
          token: ${{ secrets.platform-token }}
        env:
          YIAC_GITHUB_TOKEN: ${{ github.token }}
          YIAC_FOLDER: ${{ inputs.working-directory }}
          YIAC_MANIFEST: ${{ inputs.manifest }}
          YIAC_ROUND: ${{ inputs.round }}
      # Vouches to later runs for the records that this job stored.
      - name: Upload the proof
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: proof-${{ inputs.artifacts }}-${{ inputs.round }}-${{ github.run_attempt }}
          path: ${{ runner.temp }}/yiac/proof
          if-no-files-found: ignore
          overwrite: true
      - name: Upload the results
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ inputs.artifacts }}-ticket-${{ inputs.round }}
          path: ${{ runner.temp }}/yiac/out
          if-no-files-found: ignore
          overwrite: true

  apply:
    name: apply ${{ matrix.job.name }}
    needs: review
    if: ${{ !cancelled() && needs.review.result == 'success' && fromJSON(needs.review.outputs.jobs)[0] }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.review.outputs.jobs) }}
    runs-on: ${{ matrix.job.runner }}
    timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    environment: ${{ matrix.job.environment }}
    concurrency:
      group: ${{ inputs.serial-apply && 'yiac-apply' || format('yiac-apply-{0}', matrix.job.environment) }}
      queue: max # By default, a newcomer cancels the job that is waiting.
    permissions:
      actions: read
      contents: read
      deployments: write
      id-token: write
    outputs:
      # Set only if an apply has put a plan of this round in doubt. It then takes the place of review's.
      plans: ${{ steps.yiac.outputs.plans }}
    steps:
      - name: Check out the consumer
        uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          path: consumer
          persist-credentials: false
      - *platform
      - name: Download the manifest
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: ${{ inputs.artifacts }}-manifest
          path: ${{ runner.temp }}/yiac/in
      - name: Download the ticket
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: ${{ inputs.artifacts }}-ticket-${{ inputs.round }}
          path: ${{ runner.temp }}/yiac/in
      - name: Apply
        id: yiac
        uses: ./platform
        with:
          args: ci apply
          working-directory: consumer/${{ inputs.working-directory }}
          cache: false
          repository: ${{ job.workflow_repository }}
          token: ${{ secrets.platform-token }}
        env:
          YIAC_GITHUB_TOKEN: ${{ github.token }}
          YIAC_FOLDER: ${{ inputs.working-directory }}
          YIAC_MANIFEST: ${{ inputs.manifest }}
          YIAC_JOB: ${{ toJSON(matrix.job) }}
          YIAC_SECRETS: ${{ secrets.stack-secrets }}
          YIAC_MODULE_TOKENS: ${{ secrets.module-tokens }}
          YIAC_ARM_CLIENT_SECRET: ${{ secrets.ARM_CLIENT_SECRET }}
          YIAC_GITHUB_APP_KEY: ${{ secrets.IAC_GITHUB_APP_KEY }}
      - name: Upload the results
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ inputs.artifacts }}-apply-${{ matrix.job.key }}
          path: ${{ runner.temp }}/yiac/out
          if-no-files-found: ignore
          overwrite: true
      # Vouches to `yiac evidence` for the evidence that this job stored.
      - name: Upload the proof
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: evidence-${{ inputs.artifacts }}-${{ matrix.job.key }}-${{ github.run_attempt }}
          path: ${{ runner.temp }}/yiac/evidence
          if-no-files-found: ignore
          overwrite: true

  # It follows a failed apply too: yiac holds back only the stacks that depend on the failure.
  replan:
    needs: [review, apply]
    if: ${{ !cancelled() && (needs.apply.outputs.plans || needs.review.outputs.plans) }}
    uses: ./.github/workflows/plan.yml
    with:
      plans: ${{ needs.apply.outputs.plans || needs.review.outputs.plans }}
      artifacts: ${{ inputs.artifacts }}
      manifest: ${{ inputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      max-parallel: ${{ inputs.max-parallel }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
    permissions:
      contents: read
      id-token: write
    secrets:
      stack-secrets: ${{ secrets.stack-secrets }}
      module-tokens: ${{ secrets.module-tokens }}
      platform-token: ${{ secrets.platform-token }}
      ARM_CLIENT_SECRET: ${{ secrets.ARM_CLIENT_SECRET }}
      IAC_GITHUB_APP_KEY: ${{ secrets.IAC_GITHUB_APP_KEY }}
