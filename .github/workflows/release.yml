# Publishes a tag: vX.Y.Z-rc.N as a pre-release, and vX.Y.Z as a release. No cache feeds what it publishes.
# A manual run only builds the four binaries, and keeps them as the run's artifacts.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+", "v[0-9]+.[0-9]+.[0-9]+-rc.[0-9]+"]
  workflow_dispatch:

permissions: {}

jobs:
  build:
    strategy:
      fail-fast: false # So that one run says which targets build.
      matrix:
        include:
          - {runner: ubuntu-24.04, target: x86_64-unknown-linux-musl}
          - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl}
          - {runner: macos-15, target: aarch64-apple-darwin}
          - {runner: macos-15-intel, target: x86_64-apple-darwin}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - name: Install the Rust of rust-toolchain.toml
        run: rustup toolchain install
      - name: Install musl
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes musl-tools
          rustup target add "$TARGET"
        env:
          TARGET: ${{ matrix.target }}
      - run: scripts/package
        env:
          CC_aarch64_unknown_linux_musl: musl-gcc
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: binary-${{ matrix.target }}
          path: dist/yiac-${{ matrix.target }}.tar.gz
          if-no-files-found: error
          overwrite: true

  publish:
    needs: build
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      attestations: write
      contents: write
      id-token: write # To sign the attestation.
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: binary-*
          merge-multiple: true
          path: dist
      - name: Check the tag, and write the notes and checksums
        run: |
          tar -xzf dist/yiac-x86_64-unknown-linux-musl.tar.gz yiac
          ./yiac release "$GITHUB_REF_NAME" --notes >notes.md
          scripts/package --sums
      # GitHub refuses a private repository's attestation, except on Enterprise Cloud.
      - uses: actions/attest-build-provenance@a2bbfa25375fe432b6a289bc6b6cd05ecd0c4c32 # v4.1.0
        if: ${{ !github.event.repository.private || vars.ATTEST_RELEASES == 'true' }}
        with:
          subject-path: dist/*
      - name: Publish
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --title "$GITHUB_REF_NAME" --notes-file notes.md --prerelease="$IS_CANDIDATE"
        env:
          GH_TOKEN: ${{ github.token }}
          IS_CANDIDATE: ${{ contains(github.ref_name, '-rc.') }}

  # Last, since it runs the consumers' code, which must not come near an unpublished artifact.
  # The action downloads the binary that was just published, so that is what gets compared.
  compat:
    needs: publish
    if: contains(github.ref_name, '-rc.')
    uses: ./.github/workflows/compat.yml
    permissions:
      contents: read
      id-token: write # For the consumers' plan identities.
    secrets:
      CONSUMERS_TOKEN: ${{ secrets.CONSUMERS_TOKEN }}
      CONSUMERS_APP_KEY: ${{ secrets.CONSUMERS_APP_KEY }}
      REPO_SUBSCRIPTION_MAPPING: ${{ secrets.REPO_SUBSCRIPTION_MAPPING }}
