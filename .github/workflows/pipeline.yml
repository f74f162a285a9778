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
    secrets:
      # One line for each: NAME: ${{ toJSON(secrets.NAME) }}
      stack-secrets:
        description: The secrets that stacks read with !secret, as lines of a name, a colon and a JSON string.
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
    outputs:
      apply: ${{ steps.yiac.outputs.apply }}
      artifacts: ${{ steps.yiac.outputs.artifacts }}
      manifest: ${{ steps.yiac.outputs.manifest }}
      waves: ${{ steps.yiac.outputs.waves }}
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
          IAC_RUNNER: ${{ vars.IAC_RUNNER }}
      - name: Upload the results
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ steps.yiac.outputs.artifacts }}-manifest
          path: ${{ runner.temp }}/yiac/out
          if-no-files-found: ignore
          overwrite: true

  # A wave follows the one before it even if that failed: yiac holds back only the
  # stacks that depend on the failure.
  wave-1:
    needs: discover
    if: ${{ !cancelled() && fromJSON(needs.discover.outputs.waves || '[]')[0] }}
    uses: ./.github/workflows/wave.yml
    with:
      wave: 1
      plans: ${{ toJSON(fromJSON(needs.discover.outputs.waves)[0]) }}
      apply: ${{ needs.discover.outputs.apply == 'true' }}
      max-parallel: ${{ inputs.max-parallel }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      artifacts: ${{ needs.discover.outputs.artifacts }}
      manifest: ${{ needs.discover.outputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: &wave-permissions
      actions: read
      contents: read
      deployments: write
      id-token: write
      pull-requests: read
    secrets: &wave-secrets
      stack-secrets: ${{ secrets.stack-secrets }}
      platform-token: ${{ secrets.platform-token }}
      ARM_CLIENT_SECRET: ${{ secrets.ARM_CLIENT_SECRET }}
      IAC_GITHUB_APP_KEY: ${{ secrets.IAC_GITHUB_APP_KEY }}

  wave-2:
    needs: [discover, wave-1]
    if: ${{ !cancelled() && fromJSON(needs.discover.outputs.waves || '[]')[1] }}
    uses: ./.github/workflows/wave.yml
    with:
      wave: 2
      plans: ${{ toJSON(fromJSON(needs.discover.outputs.waves)[1]) }}
      apply: ${{ needs.discover.outputs.apply == 'true' }}
      max-parallel: ${{ inputs.max-parallel }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      artifacts: ${{ needs.discover.outputs.artifacts }}
      manifest: ${{ needs.discover.outputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: *wave-permissions
    secrets: *wave-secrets

  wave-3:
    needs: [discover, wave-2]
    if: ${{ !cancelled() && fromJSON(needs.discover.outputs.waves || '[]')[2] }}
    uses: ./.github/workflows/wave.yml
    with:
      wave: 3
      plans: ${{ toJSON(fromJSON(needs.discover.outputs.waves)[2]) }}
      apply: ${{ needs.discover.outputs.apply == 'true' }}
      max-parallel: ${{ inputs.max-parallel }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      artifacts: ${{ needs.discover.outputs.artifacts }}
      manifest: ${{ needs.discover.outputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: *wave-permissions
    secrets: *wave-secrets

  wave-4:
    needs: [discover, wave-3]
    if: ${{ !cancelled() && fromJSON(needs.discover.outputs.waves || '[]')[3] }}
    uses: ./.github/workflows/wave.yml
    with:
      wave: 4
      plans: ${{ toJSON(fromJSON(needs.discover.outputs.waves)[3]) }}
      apply: ${{ needs.discover.outputs.apply == 'true' }}
      max-parallel: ${{ inputs.max-parallel }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      artifacts: ${{ needs.discover.outputs.artifacts }}
      manifest: ${{ needs.discover.outputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: *wave-permissions
    secrets: *wave-secrets

  wave-5:
    needs: [discover, wave-4]
    if: ${{ !cancelled() && fromJSON(needs.discover.outputs.waves || '[]')[4] }}
    uses: ./.github/workflows/wave.yml
    with:
      wave: 5
      plans: ${{ toJSON(fromJSON(needs.discover.outputs.waves)[4]) }}
      apply: ${{ needs.discover.outputs.apply == 'true' }}
      max-parallel: ${{ inputs.max-parallel }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      artifacts: ${{ needs.discover.outputs.artifacts }}
      manifest: ${{ needs.discover.outputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: *wave-permissions
    secrets: *wave-secrets

  wave-6:
    needs: [discover, wave-5]
    if: ${{ !cancelled() && fromJSON(needs.discover.outputs.waves || '[]')[5] }}
    uses: ./.github/workflows/wave.yml
    with:
      wave: 6
      plans: ${{ toJSON(fromJSON(needs.discover.outputs.waves)[5]) }}
      apply: ${{ needs.discover.outputs.apply == 'true' }}
      max-parallel: ${{ inputs.max-parallel }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      artifacts: ${{ needs.discover.outputs.artifacts }}
      manifest: ${{ needs.discover.outputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: *wave-permissions
    secrets: *wave-secrets

  wave-7:
    needs: [discover, wave-6]
    if: ${{ !cancelled() && fromJSON(needs.discover.outputs.waves || '[]')[6] }}
    uses: ./.github/workflows/wave.yml
    with:
      wave: 7
      plans: ${{ toJSON(fromJSON(needs.discover.outputs.waves)[6]) }}
      apply: ${{ needs.discover.outputs.apply == 'true' }}
      max-parallel: ${{ inputs.max-parallel }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      artifacts: ${{ needs.discover.outputs.artifacts }}
      manifest: ${{ needs.discover.outputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: *wave-permissions
    secrets: *wave-secrets

  wave-8:
    needs: [discover, wave-7]
    if: ${{ !cancelled() && fromJSON(needs.discover.outputs.waves || '[]')[7] }}
    uses: ./.github/workflows/wave.yml
    with:
      wave: 8
      plans: ${{ toJSON(fromJSON(needs.discover.outputs.waves)[7]) }}
      apply: ${{ needs.discover.outputs.apply == 'true' }}
      max-parallel: ${{ inputs.max-parallel }}
      runner: ${{ inputs.runner }}
      serial-apply: ${{ inputs.serial-apply }}
      artifacts: ${{ needs.discover.outputs.artifacts }}
      manifest: ${{ needs.discover.outputs.manifest }}
      working-directory: ${{ inputs.working-directory }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      plan-timeout-minutes: ${{ inputs.plan-timeout-minutes }}
      apply-timeout-minutes: ${{ inputs.apply-timeout-minutes }}
    permissions: *wave-permissions
    secrets: *wave-secrets

  # The one check to require. GitHub counts a skipped check as passed, so it runs
  # whatever happened before it.
  report:
    needs: [discover, wave-1, wave-2, wave-3, wave-4, wave-5, wave-6, wave-7, wave-8]
    if: always() && needs.discover.outputs.apply != 'true'
    runs-on: ${{ vars.IAC_RUNNER || inputs.runner }}
    timeout-minutes: ${{ inputs.timeout-minutes }}
    permissions:
      actions: read
      contents: read
      pull-requests: write
    steps:
      - *platform
      - &download-all
        name: Download all results
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: ${{ needs.discover.outputs.artifacts || 'yiac' }}-*
          merge-multiple: true
          path: ${{ runner.temp }}/yiac/in
      - name: Report
        if: always()
        uses: ./platform
        with:
          args: ci report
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
      # A re-run does not replace the report that a reviewer may have approved.
      - name: Upload the results
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ needs.discover.outputs.artifacts || 'yiac' }}-report${{ github.run_attempt != '1' && format('-{0}', github.run_attempt) || '' }}
          path: ${{ runner.temp }}/yiac/out
          if-no-files-found: ignore
          overwrite: true

  record:
    needs: [discover, wave-1, wave-2, wave-3, wave-4, wave-5, wave-6, wave-7, wave-8]
    if: always() && needs.discover.outputs.apply == 'true'
    runs-on: ${{ vars.IAC_RUNNER || inputs.runner }}
    timeout-minutes: ${{ inputs.timeout-minutes }}
    permissions:
      actions: read
      contents: read
      deployments: write
      pull-requests: write
    steps:
      - *platform
      - *download-all
      - name: Record
        if: always()
        uses: ./platform
        with:
          args: ci record
          cache: false
          repository: ${{ job.workflow_repository }}
          token: ${{ secrets.platform-token }}
        env:
          YIAC_GITHUB_TOKEN: ${{ github.token }}
          YIAC_FOLDER: ${{ inputs.working-directory }}
          YIAC_MANIFEST: ${{ needs.discover.outputs.manifest }}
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
      - name: Upload the results
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ needs.discover.outputs.artifacts || 'yiac' }}-report
          path: ${{ runner.temp }}/yiac/out
          if-no-files-found: ignore
          overwrite: true
