# The scan that consumers call on a schedule. It plans with the plan identity, and applies nothing.
name: Y-IaC drift

on:
  workflow_call:
    inputs:
      max-parallel:
        description: The most plan jobs that run at once.
        type: number
        default: 5
      runner:
        description: The runner for jobs that do not plan. The IAC_RUNNER variable overrides it.
        type: string
        default: ubuntu-latest
      working-directory:
        description: The folder that holds config.yaml, if that is not the repository's top.
        type: string
        default: ""
      timeout-minutes:
        description: The time limit of each job that does not plan.
        type: number
        default: 60
      plan-timeout-minutes:
        description: The time limit of each plan job.
        type: number
        default: 120
    secrets:
      # The first five are as in pipeline.yml.
      stack-secrets: {required: false}
      module-tokens: {required: false}
      platform-token: {required: false}
      ARM_CLIENT_SECRET: {required: false}
      IAC_GITHUB_APP_KEY: {required: false}
      TEAMS_WEBHOOK_URL: {required: false}
      SLACK_WEBHOOK_URL: {required: false}
      JIRA_URL: {required: false}
      JIRA_USERNAME: {required: false}
      JIRA_API_TOKEN: {required: false}

permissions: {}

# Two scans at once could each open a ticket.
concurrency:
  group: yiac-drift-${{ inputs.working-directory }}

jobs:
  discover:
    runs-on: ${{ vars.IAC_RUNNER || inputs.runner }}
    timeout-minutes: ${{ inputs.timeout-minutes }}
    permissions:
      actions: read
      contents: read
      deployments: read
    outputs:
      artifacts: ${{ steps.yiac.outputs.artifacts }}
      manifest: ${{ steps.yiac.outputs.manifest }}
      plans: ${{ steps.yiac.outputs.plans }}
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
      - name: Discover
        id: yiac
        uses: ./platform
        with:
          args: ci discover
          working-directory: consumer/${{ inputs.working-directory }}
          cache: false
          repository: ${{ job.workflow_repository }}
          token: ${{ secrets.platform-token }}
        env:
          YIAC_GITHUB_TOKEN: ${{ github.token }}
          YIAC_FOLDER: ${{ inputs.working-directory }}
          YIAC_MODE: drift
          YIAC_MODULE_TOKENS: ${{ secrets.module-tokens }}
          IAC_RUNNER: ${{ vars.IAC_RUNNER }}
      - name: Upload the results
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ steps.yiac.outputs.artifacts }}-manifest
          path: ${{ runner.temp }}/yiac/out
          if-no-files-found: ignore
          overwrite: true

  plan:
    name: plan ${{ matrix.job.name }}
    needs: discover
    if: fromJSON(needs.discover.outputs.plans || '[]')[0]
    strategy:
      fail-fast: false
      max-parallel: ${{ inputs.max-parallel }}
      matrix:
        job: ${{ fromJSON(needs.discover.outputs.plans) }}
    runs-on: ${{ matrix.job.runner }}
    timeout-minutes: ${{ inputs.plan-timeout-minutes }}
    permissions:
      contents: read
      id-token: write
    steps:
      - *consumer
      - *platform
      - &download
        name: Download the results
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: ${{ needs.discover.outputs.artifacts || 'yiac' }}-*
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
          YIAC_MANIFEST: ${{ needs.discover.outputs.manifest }}
          YIAC_JOB: ${{ toJSON(matrix.job) }}
          YIAC_SECRETS: ${{ secrets.stack-secrets }}
          YIAC_MODULE_TOKENS: ${{ secrets.module-tokens }}
          YIAC_ARM_CLIENT_SECRET: ${{ secrets.ARM_CLIENT_SECRET }}
          YIAC_GITHUB_APP_KEY: ${{ secrets.IAC_GITHUB_APP_KEY }}
      - name: Upload the results
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ needs.discover.outputs.artifacts || 'yiac' }}-plan-${{ matrix.job.key }}
          path: ${{ runner.temp }}/yiac/out
          if-no-files-found: ignore
          overwrite: true

  # Runs none of the consumer's code, and alone holds the channels' secrets.
  notify:
    needs: [discover, plan]
    if: ${{ !cancelled() }}
    runs-on: ${{ vars.IAC_RUNNER || inputs.runner }}
    timeout-minutes: ${{ inputs.timeout-minutes }}
    permissions:
      contents: read
      issues: write
    steps:
      - *platform
      - *download
      - name: Notify
        if: ${{ !cancelled() }}
        uses: ./platform
        with:
          args: ci notify
          cache: false
          repository: ${{ job.workflow_repository }}
          token: ${{ secrets.platform-token }}
        env:
          YIAC_GITHUB_TOKEN: ${{ github.token }}
          YIAC_FOLDER: ${{ inputs.working-directory }}
          YIAC_MANIFEST: ${{ needs.discover.outputs.manifest }}
          TEAMS_WEBHOOK_URL: ${{ secrets.TEAMS_WEBHOOK_URL }}
          SLACK_WEBHOOK_URL: ${{ secrets.SLACK_WEBHOOK_URL }}
          JIRA_URL: ${{ secrets.JIRA_URL }}
          JIRA_USERNAME: ${{ secrets.JIRA_USERNAME }}
          JIRA_API_TOKEN: ${{ secrets.JIRA_API_TOKEN }}
      - name: Upload the results
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ needs.discover.outputs.artifacts || 'yiac' }}-report
          path: ${{ runner.temp }}/yiac/out
          if-no-files-found: ignore
          overwrite: true
