# The cooldown gives a broken or hijacked release time to be withdrawn. It does not delay security updates.
version: 2

updates:
  - package-ecosystem: cargo
    directory: /
    schedule:
      interval: weekly
    cooldown:
      default-days: 7
    groups:
      compatible:
        update-types: [minor, patch]

  # This covers .github/workflows and action.yml.
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: weekly
    cooldown:
      default-days: 7
    groups:
      actions:
        patterns: ["*"]
