aws_sqs_queue:
  jobs:
    name: !sub "${prefix}-jobs"
    visibility_timeout_seconds: 180
    dead_letter: {queue_name: failed}
  failed: {name: !sub "${prefix}-failed-jobs"}

aws_lambda_function:
  worker:
    name: !sub "${prefix}-worker"
    runtime: python3.13
    handler: worker.handle
    filename: !zip source
    queues:
      jobs: {queue_name: jobs}

outputs:
  queue_url: !ref aws_sqs_queue.jobs.url
