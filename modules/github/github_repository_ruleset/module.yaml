description: Rules for a repository's branches or tags. By default, the default branch changes only by reviewed pull request.
category: source
references:
  repository_name: {module: github_repository, output: name, input: repository}
  team_names: {module: github_team, output: id, input: team_ids}
imports:
  # This exists only in the state.
  terraform_data.bypass: create
