# One wave of pipeline.yml: stacks that do not wait for each other. Not for consumers.
name: Y-IaC wave

on:
  workflow_call:
    inputs:
      wave: {type: number, required: true}
      plans: {type: string, required: true}
      apply: {type: boolean, required: true}
      max-parallel: {type: number, required: true}
      runner: {type: string, required: true}
      serial-apply: {type: boolean, required: true}
      artifacts: {type: string, required: true}
      manifest: {type: string, required: true}
      working-directory: {type: string, required: false}
      timeout-minutes: {type: number, required: true}
      plan-timeout-minutes: {type: number, required: true}
      apply-timeout-minutes: {type: number, required: true}
    secrets:
      stack-secrets: {required: false}
      platform-token: {required: false}
      ARM_CLIENT_SECRET: {required: false}
      IAC_GITHUB_APP_KEY: {required: false}

permissions: {}

jobs:
  # Runs a pull request's code, so it holds nothing that can write.
  plan:
    name: plan ${{ matrix.job.name }}
    strategy:
      fail-fast: false
      max-parallel: ${{ inputs.max-parallel }}
      matrix:
        job: ${{ fromJSON(inputs.plans) }}
    runs-on: ${{ matrix.job.runner }}
    timeout-minutes: ${{ inputs.plan-timeout-minutes }}
    permissions:
      contents: read
      id-token: write
    steps:
      - &consumer
        name: Check out the consumer
        uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          path: consumer
          persist-credentials: false
      - &platform
        name: Check out the platform
        uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          token: ${{ secrets.platform-token || github.token }}
          path: platform
          persist-credentials: false
      - &manifest
        name: Download the manifest
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: ${{ inputs.artifacts }}-manifest
          path: ${{ runner.temp }}/yiac/in
      - name: Plan
        uses: ./platform
        with:
          args: ci plan
          working-directory: consumer/${{ inputs.working-directory }}
          repository: ${{ job.workflow_repository }}
          token: ${{ secrets.platform-token }}
        env:
          YIAC_GITHUB_TOKEN: ${{ github.token }}
          YIAC_FOLDER: ${{ inputs.working-directory }}
          YIAC_MANIFEST: ${{ inputs.manifest }}
          YIAC_JOB: ${{ toJSON(matrix.job) }}
          YIAC_SECRETS: ${{ secrets.stack-secrets }}
          YIAC_ARM_CLIENT_SECRET: ${{ secrets.ARM_CLIENT_SECRET }}
          YIAC_GITHUB_APP_KEY: ${{ secrets.IAC_GITHUB_APP_KEY }}
      - name: Upload the results
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ inputs.artifacts }}-plan-${{ matrix.job.key }}
          path: ${{ runner.temp }}/yiac/out
          if-no-files-found: ignore
          overwrite: true

  review:
    needs: plan
    if: ${{ !cancelled() && inputs.apply }}
    runs-on: ${{ vars.IAC_RUNNER || inputs.runner }}
    timeout-minutes: ${{ inputs.timeout-minutes }}
    permissions:
      actions: read
      contents: read
      deployments: write
      pull-requests: read
    outputs:
      jobs: ${{ steps.yiac.outputs.jobs }}
    steps:
      - *platform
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
          YIAC_WAVE: ${{ inputs.wave }}
      # Vouches to later runs for the records that this job stored.
      - name: Upload the proof
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: proof-${{ inputs.artifacts }}-${{ inputs.wave }}-${{ github.run_attempt }}
          path: ${{ runner.temp }}/yiac/proof
          if-no-files-found: ignore
          overwrite: true
      - name: Upload the results
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ inputs.artifacts }}-ticket-${{ inputs.wave }}
          path: ${{ runner.temp }}/yiac/out
          if-no-files-found: ignore
          overwrite: true

  # Without a status function, a failed plan job would skip this one too.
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
    steps:
      - *consumer
      - *platform
      - *manifest
      - name: Download the ticket
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: ${{ inputs.artifacts }}-ticket-${{ inputs.wave }}
          path: ${{ runner.temp }}/yiac/in
      - name: Apply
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
