description: A private repository with a protected branch and its teams' access. Removing it archives it.
category: source
stateful: true
references:
  team_name: {module: github_team, output: reference, input: team}
imports:
  github_branch_default.this: ${main.name}
  github_branch_protection.this: ${main.name}:${self.pattern}
  github_team_repository.this: ${self.team_id}:${main.name}
  github_repository_collaborator.this: ${main.name}:${self.username}
