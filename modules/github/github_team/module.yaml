description: A team of an organisation with its members.
category: identity
references:
  parent_team_name: {module: github_team, output: id, input: parent_team_id}
imports:
  github_team_membership.this: ${main.id}:${self.username}
