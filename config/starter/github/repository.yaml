# The environments that this repository's applies wait in, and the team that approves them.
# All three hold the apply App's key, which reaches the whole organisation, so keep their reviewers the same.
github_team:
  reviewers:
    name: {{name}}-reviewers
    maintainers: [<reviewer>]

resource.github_team_repository:
  reviewers:
    team_id: !ref github_team.reviewers.id
    repository: "{{repository}}"
    permission: pull

github_repository_environment:
  github:
    for_each: [dev, staging, prod]
    repository: "{{repository}}"
    branches: ["{{branch}}"]
    reviewers: {team_names: [reviewers]}
    depends_on: [resource.github_team_repository.reviewers]
