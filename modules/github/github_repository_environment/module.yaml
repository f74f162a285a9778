description: A deployment environment with its reviewers, which admits only the named branches.
category: delivery
references:
  repository_name: {module: github_repository, output: name, input: repository}
  team_names: {module: github_team, output: id, input: team_ids}
imports:
  github_repository_environment_deployment_policy.this: manual
