paths:
  .github/workflows/{accept,drift,pipeline,plan,self-test-round,wave}.yml:
    ignore:
      # GitHub gives a reusable workflow its own repository and commit; actionlint 1.7.12 predates that.
      - property "workflow_(repository|sha)" is not defined in object type \{check_run_id
      # Likewise `queue: max`.
      - unexpected key "queue" for "concurrency" section
