aws_lambda_function:
  - name: worker
    runtime: python3.13
    handler: main.handle
    filename: !zip src/worker
    environment:
      CARTS_TABLE: !ref aws_dynamodb_table.carts.name
    inline_policies:
      carts: !json
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "dynamodb:GetItem", Resource: !ref aws_dynamodb_table.carts.arn}
    queues:
      jobs: {queue_name: jobs}
