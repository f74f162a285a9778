# Writes drifted values into the consumer's YAML, and opens that as a pull request. It applies nothing.
name: Y-IaC accept drift

on:
  workflow_call:
    inputs:
      app-id:
        description: The GitHub App that opens the pull request. It needs write access to contents and pull requests.
        type: string
        required: true
      environment:
        description: The GitHub environment that holds the App's key, and admits only the default branch.
        type: string
        default: accept-drift
      select:
        description: The stacks to scan. By default, all.
        type: string
      runner:
        description: The runner for both jobs. The IAC_RUNNER variable overrides it.
        type: string
        default: ubuntu-latest
      working-directory:
        description: The folder that holds config.yaml, if that is not the repository's top.
        type: string
        default: ""
      timeout-minutes:
        description: The time limit of the job that opens the pull request.
        type: number
        default: 60
      plan-timeout-minutes:
        description: The time limit of the job that plans.
        type: number
        default: 120
    secrets:
      # Pass it by name, though the repository has none: the environment's secret then takes its place.
      IAC_ACCEPT_APP_KEY:
        description: The private key of the App in app-id.
        required: false
      # These are as in pipeline.yml.
      stack-secrets: {required: false}
      module-tokens: {required: false}
      platform-token: {required: false}
      ARM_CLIENT_SECRET: {required: false}
      IAC_GITHUB_APP_KEY: {required: false}

permissions: {}

# Two runs at once would push the same branch.
concurrency:
  group: yiac-accept-${{ inputs.working-directory }}

jobs:
  accept:
    runs-on: ${{ vars.IAC_RUNNER || inputs.runner }}
    timeout-minutes: ${{ inputs.plan-timeout-minutes }}
    permissions:
      contents: read
      id-token: write
    outputs:
      artifacts: ${{ steps.yiac.outputs.artifacts }}
      edits: ${{ steps.yiac.outputs.manifest }}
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
      - name: Work out the edits
        id: yiac
        uses: ./platform
        with:
          args: ci accept
          working-directory: consumer/${{ inputs.working-directory }}
          cache: false
          repository: ${{ job.workflow_repository }}
          token: ${{ secrets.platform-token }}
        env:
          YIAC_GITHUB_TOKEN: ${{ github.token }}
          YIAC_FOLDER: ${{ inputs.working-directory }}
          YIAC_SELECT: ${{ inputs.select }}
          YIAC_SECRETS: ${{ secrets.stack-secrets }}
          YIAC_MODULE_TOKENS: ${{ secrets.module-tokens }}
          YIAC_ARM_CLIENT_SECRET: ${{ secrets.ARM_CLIENT_SECRET }}
          YIAC_GITHUB_APP_KEY: ${{ secrets.IAC_GITHUB_APP_KEY }}
      - name: Upload the edits
        if: ${{ !cancelled() && steps.yiac.outputs.manifest }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: edits-${{ steps.yiac.outputs.artifacts }}
          path: ${{ runner.temp }}/yiac/out
          overwrite: true

  # Runs none of the consumer's code, and alone holds the App's key. One stack's failed plan does not hold back the
  # edits to the others.
  propose:
    needs: accept
    if: ${{ !cancelled() && needs.accept.outputs.edits }}
    runs-on: ${{ vars.IAC_RUNNER || inputs.runner }}
    timeout-minutes: ${{ inputs.timeout-minutes }}
    environment: ${{ inputs.environment }}
    permissions:
      contents: read
    steps:
      - *consumer
      - *platform
      - name: Download the edits
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: edits-${{ needs.accept.outputs.artifacts }}
          merge-multiple: true
          path: ${{ runner.temp }}/yiac/in
      - name: Open the pull request
        uses: ./platform
        with:
          args: ci propose
          working-directory: consumer/${{ inputs.working-directory }}
          cache: false
          repository: ${{ job.workflow_repository }}
          token: ${{ secrets.platform-token }}
        env:
          YIAC_FOLDER: ${{ inputs.working-directory }}
          YIAC_MANIFEST: ${{ needs.accept.outputs.edits }}
          YIAC_APP_ID: ${{ inputs.app-id }}
          YIAC_APP_PRIVATE_KEY: ${{ secrets.IAC_ACCEPT_APP_KEY }}
