description: The variables that a GitHub environment gives its jobs.
inputs:
  log_level: {type: string, description: The value of LOG_LEVEL.}
