mock_provider "aws" {}

variables {
  name = "payments-key"
}

run "starts_empty_and_recoverable" {
  command = plan

  assert {
    condition     = length(aws_secretsmanager_secret_version.this) + length(aws_secretsmanager_secret_policy.this) == 0 && aws_secretsmanager_secret.this.recovery_window_in_days == 30
    error_message = "A secret must have no value and no reader that was not given."
  }
}

run "a_value_is_write_only" {
  command = plan

  variables {
    value         = "correct-horse"
    value_version = 2
  }

  assert {
    condition     = aws_secretsmanager_secret_version.this[0].secret_string == null && aws_secretsmanager_secret_version.this[0].secret_string_wo_version == 2
    error_message = "The value must stay out of the state."
  }
}

run "rejects_a_value_with_no_version_and_any_reader" {
  command = plan

  variables {
    value       = "correct-horse"
    reader_arns = ["*"]
  }

  expect_failures = [var.value_version, var.reader_arns]
}
