github_repository_ruleset:
  - name: release-branches
    repository_name: shop
    include: [release/*]
    required_status_checks: [test]
  - name: versions
    repository_name: shop
    target: tag
    include: [v*]
    restrict_creation: true
    bypass: {team_names: [release]}
