description: An Actions secret of a repository or of one of its environments.
category: delivery
references:
  repository_name: {module: github_repository, output: name, input: repository}
  environment_name: {module: github_repository_environment, output: reference, input: environment}
imports:
  github_actions_environment_secret.this: manual
