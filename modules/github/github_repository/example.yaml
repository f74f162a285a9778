github_repository:
  - name: shop
    description: The web shop
    teams:
      - {team_name: platform, permission: maintain}
      - {team_name: release, permission: pull}
    branch_protections:
      main:
        required_status_checks: [test]
        require_signed_commits: true
