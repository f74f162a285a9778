name: Y-IaC
description: Comment on an OpenTofu or Terraform plan and run the gates, or run any yiac command.

inputs:
  plan:
    description: A file that holds the output of `tofu show -json PLANFILE`. Give this or `args`.
    default: ""
  name:
    description: What the report calls the plan. Each name has a comment of its own.
    default: ""
  stack:
    description: Judge the plan by this stack's settings, not only by config.yaml.
    default: ""
  policy:
    description: Folders of Rego policies to run too, one to a line.
    default: ""
  comment:
    description: Keep a comment about the plan on the pull request.
    default: "true"
  args:
    description: Arguments for yiac, split at whitespace. No shell reads them, so quotes are literal.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .
  cache:
    description: Keep engines, providers and a binary built from source between runs. A command that can write never does.
    default: "true"
  repository:
    description: The repository, as OWNER/NAME, whose releases hold the binary.
    default: ${{ github.action_repository }}
  token:
    description: A token that can read that repository. Needed only if it is private.
    default: ""

outputs:
  status:
    description: With `plan`, one of unchanged, changes, blocked and failed.
    value: ${{ steps.yiac.outputs.status }}
  counts:
    description: With `plan`, how many resources each action concerns, as JSON.
    value: ${{ steps.yiac.outputs.counts }}
  destroys:
    description: With `plan`, how many resources are deleted or replaced.
    value: ${{ steps.yiac.outputs.destroys }}
  digest:
    description: With `plan`, a hash of the redacted changes.
    value: ${{ steps.yiac.outputs.digest }}
  report:
    description: With `plan`, the path of the redacted report, as JSON.
    value: ${{ steps.yiac.outputs.report }}
  sarif:
    description: With `plan`, the path of the findings, as SARIF.
    value: ${{ steps.yiac.outputs.sarif }}
  plans:
    description: From `ci discover`, `ci review` and `ci apply`, the plan jobs of the next round, as JSON.
    value: ${{ steps.yiac.outputs.plans }}
  apply:
    description: From `ci discover`, whether this run applies.
    value: ${{ steps.yiac.outputs.apply }}
  manifest:
    description: From `ci discover`, the hash of the manifest that it left for later jobs. From `ci accept`, that of the edits.
    value: ${{ steps.yiac.outputs.manifest }}
  artifacts:
    description: From `ci discover` and `ci accept`, how the names of this consumer's artifacts start.
    value: ${{ steps.yiac.outputs.artifacts }}
  jobs:
    description: From `ci review`, the round's apply jobs, as JSON.
    value: ${{ steps.yiac.outputs.jobs }}
  outputs:
    description: From `ci record`, the declared outputs of the stacks that are in sync, as JSON.
    value: ${{ steps.yiac.outputs.outputs }}

runs:
  using: composite
  steps:
    - name: Download yiac
      id: release
      shell: bash
      run: exec "$GITHUB_ACTION_PATH/scripts/action/download"
      env:
        REPOSITORY: ${{ inputs.repository }}
        TOKEN: ${{ inputs.token }}
        CACHE: ${{ inputs.cache }}
        ARGS: ${{ inputs.args }}

    - name: Restore an earlier build
      id: build
      if: steps.release.outputs.found != 'true' && steps.release.outputs.cache == 'true'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.release.outputs.bin }}
        key: yiac-binary-${{ runner.os }}-${{ runner.arch }}-${{ steps.release.outputs.source }}

    - name: Build yiac
      if: steps.release.outputs.found != 'true' && steps.build.outputs.cache-hit != 'true'
      shell: bash
      run: exec "$GITHUB_ACTION_PATH/scripts/action/build"

    # Saved now, before yiac runs any of the consumer's code.
    - name: Save the build
      if: steps.release.outputs.found != 'true' && steps.release.outputs.cache == 'true' && steps.build.outputs.cache-hit != 'true'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.release.outputs.bin }}
        key: ${{ steps.build.outputs.cache-primary-key }}

    - name: Prepare the folder for engines and providers
      id: tools
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: exec "$GITHUB_ACTION_PATH/scripts/action/prepare-cache"

    - name: Cache engines and providers
      if: steps.release.outputs.cache == 'true'
      uses: actions/cache@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.tools.outputs.path }}
        key: yiac-tools-${{ runner.os }}-${{ runner.arch }}-${{ steps.release.outputs.source }}-${{ steps.tools.outputs.pins }}

    - name: Run yiac
      id: yiac
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: exec "$GITHUB_ACTION_PATH/scripts/action/run"
      env:
        ARGS: ${{ inputs.args }}
        YIAC_CACHE_DIR: ${{ steps.tools.outputs.path }}
        YIAC_CHECK_PLAN: ${{ inputs.plan }}
        YIAC_CHECK_NAME: ${{ inputs.name }}
        YIAC_CHECK_STACK: ${{ inputs.stack }}
        YIAC_CHECK_POLICY: ${{ inputs.policy }}
        YIAC_CHECK_COMMENT: ${{ inputs.comment }}
        YIAC_CHECK_MATRIX: ${{ toJSON(matrix) }}
        # A step that runs the engine gets no token.
        YIAC_CHECK_TOKEN: ${{ inputs.plan && github.token || '' }}
