# The plan jobs of one round of pipeline.yml. Not for consumers.
name: Y-IaC plan

on:
  workflow_call:
    inputs:
      plans: {type: string, required: true}
      artifacts: {type: string, required: true}
      manifest: {type: string, required: true}
      working-directory: {type: string, required: false}
      max-parallel: {type: number, required: true}
      plan-timeout-minutes: {type: number, required: true}
    secrets:
      stack-secrets: {required: false}
      module-tokens: {required: false}
      platform-token: {required: false}
      ARM_CLIENT_SECRET: {required: false}
      IAC_GITHUB_APP_KEY: {required: false}

permissions: {}

jobs:
  # Runs a pull request's code, so it holds nothing that can write.
  plan:
    name: ${{ matrix.job.name }}
    if: ${{ !cancelled() }}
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
      - name: Check out the consumer
        uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          path: consumer
          persist-credentials: false
      - name: Check out the platform
        uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          token: ${{ secrets.platform-token || github.token }}
          path: platform
          persist-credentials: false
      # The first round needs only the manifest, and must not trip over what other jobs are uploading.
      - name: Download the results
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: ${{ inputs.artifacts }}-${{ matrix.job.ticket && '*' || 'manifest' }}
          merge-multiple: true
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
          YIAC_MODULE_TOKENS: ${{ secrets.module-tokens }}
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
