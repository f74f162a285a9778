# A first stack. `yiac modules` lists what else you can declare.
github_actions_variable:
  LOG_LEVEL:
    environment_name: !sub "github/dev/repository:github-${yiac.env}"
    value: !var log_level
