aws_cloudwatch_event_rule:
  - name: nightly
    schedule: cron(0 3 * * ? *)
    targets:
      cleanup: {function_name: worker, input: !json {task: cleanup}}
