# Copy this into a scratch repository, and name your platform and its release in all three places.
# The platform's docs/releases.md says what else to set up, and how to read the result.
name: Self-test

on:
  workflow_dispatch:

permissions: {}

jobs:
  self-test:
    uses: acme/y-iac/.github/workflows/self-test.yml@v0.1.0
    permissions:
      actions: read
      contents: read
      id-token: write
    with:
      platform: acme/y-iac
      ref: v0.1.0
    secrets:
      SELF_TEST_SECRET: ${{ secrets.SELF_TEST_SECRET }}
      platform-token: ${{ secrets.PLATFORM_TOKEN }}
