description: A queue of jobs, a Lambda function that works through it, and a queue for the jobs that keep failing.
inputs:
  prefix: {type: string, description: Starts each name.}
