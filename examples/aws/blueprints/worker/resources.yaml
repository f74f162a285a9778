resource.aws_sqs_queue:
  jobs:
    name: !sub "${prefix}-jobs"
    sqs_managed_sse_enabled: true
    visibility_timeout_seconds: 180
    redrive_policy: !json {deadLetterTargetArn: !ref resource.aws_sqs_queue.failed.arn, maxReceiveCount: 5}
  failed:
    name: !sub "${prefix}-failed-jobs"
    sqs_managed_sse_enabled: true
    message_retention_seconds: 1209600

aws_iam_role:
  worker:
    name: !sub "${prefix}-worker"
    trusted_services: [lambda.amazonaws.com]
    aws_managed_policies: [service-role/AWSLambdaBasicExecutionRole]
    inline_policies:
      jobs: !json
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"]
            Resource: !ref resource.aws_sqs_queue.jobs.arn

resource.aws_lambda_function:
  worker:
    function_name: !sub "${prefix}-worker"
    role: !ref aws_iam_role.worker.arn
    runtime: python3.13
    handler: worker.handle
    timeout: 30
    filename: !zip source

resource.aws_lambda_event_source_mapping:
  jobs:
    event_source_arn: !ref resource.aws_sqs_queue.jobs.arn
    function_name: !ref resource.aws_lambda_function.worker.arn
    depends_on: [aws_iam_role.worker]

outputs:
  queue_url: !ref resource.aws_sqs_queue.jobs.url
