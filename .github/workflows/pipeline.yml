# The workflow that consumers call. yiac makes every decision; this file gives it
# jobs, permissions and files.
#
# The platform is checked out beside the consumer, never inside it, so no file of
# a pull request's can change the action or how cargo builds it.
name: Y-IaC pipeline

on:
  workflow_call:
    inputs:
      select:
        description: For manual runs, the stacks to run.
        type: string
      mode:
        description: For manual runs, plan or apply.
        type: string
      break-glass:
        description: For manual runs, the reason to apply during a freeze.
        type: string
      replace:
        description: For manual runs, the entries to replace, as STACK:ENTRY.
        type: string
      max-parallel:
        description: The most plan jobs that run at once.
        type: number
        default: 20
      runner:
        description: The runner for jobs that neither plan nor apply. The IAC_RUNNER variable overrides it.
        type: string
        default: ubuntu-latest
      working-directory:
        description: The folder that holds config.yaml, if that is not the repository's top.
        type: string
        default: ""
      timeout-minutes:
        description: The time limit of each job that neither plans nor applies.
        type: number
        default: 60
      plan-timeout-minutes:
        description: The time limit of each plan job.
        type: number
        default: 120
      apply-timeout-minutes:
        description: The time limit of each apply job. Waiting for reviewers does not count.
        type: number
        default: 360
      serial-apply:
        description: Queue all applies in one line, instead of one line per GitHub environment.
        type: boolean
        default: false
      labels:
        description: Label pull requests that change, destroy or are blocked.
        type: boolean
        default: true
      app-id:
        description: A GitHub App to comment as, with the app-private-key secret.
        type: string
    outputs:
      outputs:
        description: As JSON by stack, the declared outputs of the stacks that this run applied or found unchanged. None is sensitive.
        value: ${{ jobs.report.outputs.outputs || '{}' }}
    secrets:
      # One line for each: NAME: ${{ toJSON(secrets.NAME) }}
      stack-secrets:
        description: The secrets that stacks read with !secret, as lines of a name, a colon and a JSON string.
        required: false
      module-tokens:
        description: Tokens that fetch private modules and submodules, as lines of a host, a colon and a token.
        required: false
      platform-token:
        description: A token that can read the platform's repository, if it is private.
        required: false
      app-private-key:
        description: The private key of the App in app-id.
        required: false
      # Pass the plan identity's. In an apply job, the GitHub environment's secret of
      # the same name replaces it, so no plan job holds a credential that can write.
      ARM_CLIENT_SECRET:
        description: The client secret of Azure's plan identity, where OIDC cannot be used.
        required: false
      IAC_GITHUB_APP_KEY:
        description: The private key of the App in plan_app_id.
        required: false

permissions: {}

# A push to a pull request cancels its older run, which only plans and holds no lock.
# Any other run is alone in its group, so nothing cancels it.
concurrency:
  group: yiac-${{ github.workflow }}-${{ inputs.working-directory }}-${{ github.event_name == 'pull_request' && github.ref || github.run_id }}
  cancel-in-progress: true

jobs:
  discover:
    runs-on: ${{ vars.IAC_RUNNER || inputs.runner }}
    timeout-minutes: ${{ inputs.timeout-minutes }}
    permissions:
      actions: read
      contents: read
      deployments: read
      pull-requests: read
    outputs:
      apply: ${{ steps.yiac.outputs.apply }}
      artifacts: ${{ steps.yiac.outputs.artifacts }}
      manifest: ${{ steps.yiac.outputs.manifest }}
      plans: ${{ steps.yiac.outputs.plans }}
    steps:
      - name: Check out the consumer
        uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          path: consumer
          fetch-depth: 0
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
          YIAC_SELECT: ${{ inputs.select }}
          YIAC_MODE: ${{ inputs.mode }}
          YIAC_BREAK_GLASS: ${{ inputs.break-glass }}
          YIAC_REPLACE: ${{ inputs.replace }}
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
    needs: discover
    if: ${{ !cancelled() && fromJSON(needs.discover.outputs.plans || '[]')[0] }}
    uses: ./.github/workflows/plan.yml
    with:
      plans: ${{ needs.discover.outputs.plans }}
      artifacts: ${{ needs.discover.outputs.artifacts }}
      manifest: ${{ needs.discover.outputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      max-parallel: ${{ inputs.max-parallel }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
    permissions:
      contents: read
      id-token: write
    secrets: &secrets
      stack-secrets: ${{ secrets.stack-secrets }}
      module-tokens: ${{ secrets.module-tokens }}
      platform-token: ${{ secrets.platform-token }}
      ARM_CLIENT_SECRET: ${{ secrets.ARM_CLIENT_SECRET }}
      IAC_GITHUB_APP_KEY: ${{ secrets.IAC_GITHUB_APP_KEY }}

  # It follows a failed plan too: yiac holds back only the stacks that depend on the failure.
  apply:
    needs: [discover, plan]
    if: ${{ !cancelled() && needs.discover.outputs.apply == 'true' && fromJSON(needs.discover.outputs.plans || '[]')[0] }}
    uses: ./.github/workflows/rounds.yml
    with:
      artifacts: ${{ needs.discover.outputs.artifacts }}
      manifest: ${{ needs.discover.outputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      max-parallel: ${{ inputs.max-parallel }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions:
      actions: read
      contents: read
      deployments: write
      id-token: write
      pull-requests: read
    secrets: *secrets

  # The one check to require. GitHub counts a skipped check as passed, so it runs
  # whatever happened before it. It runs none of the consumer's code.
  report:
    needs: [discover, plan, apply]
    if: always()
    runs-on: ${{ vars.IAC_RUNNER || inputs.runner }}
    timeout-minutes: ${{ inputs.timeout-minutes }}
    permissions:
      actions: read
      contents: read
      deployments: write
      pull-requests: write
    outputs:
      outputs: ${{ steps.yiac.outputs.outputs }}
    steps:
      - *platform
      - name: Download all results
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: ${{ needs.discover.outputs.artifacts || 'yiac' }}-*
          merge-multiple: true
          path: ${{ runner.temp }}/yiac/in
      - name: Report
        id: yiac
        if: always()
        uses: ./platform
        with:
          args: ci ${{ needs.discover.outputs.apply == 'true' && 'record' || 'report' }}
          cache: false
          repository: ${{ job.workflow_repository }}
          token: ${{ secrets.platform-token }}
        env:
          YIAC_GITHUB_TOKEN: ${{ github.token }}
          YIAC_FOLDER: ${{ inputs.working-directory }}
          YIAC_MANIFEST: ${{ needs.discover.outputs.manifest }}
          YIAC_LABELS: ${{ inputs.labels }}
          YIAC_APP_ID: ${{ inputs.app-id }}
          YIAC_APP_PRIVATE_KEY: ${{ secrets.app-private-key }}
      # Vouches to later runs for the records that this job stored.
      - name: Upload the proof
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: proof-${{ needs.discover.outputs.artifacts }}-end-${{ github.run_attempt }}
          path: ${{ runner.temp }}/yiac/proof
          if-no-files-found: ignore
          overwrite: true
      # A re-run does not replace the pull request's report that a reviewer may have approved.
      - name: Upload the results
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ needs.discover.outputs.artifacts || 'yiac' }}-report${{ needs.discover.outputs.apply != 'true' && github.run_attempt != '1' && format('-{0}', github.run_attempt) || '' }}
          path: ${{ runner.temp }}/yiac/out
          if-no-files-found: ignore
          overwrite: true
