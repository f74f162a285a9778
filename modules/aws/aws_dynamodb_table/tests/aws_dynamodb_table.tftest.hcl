mock_provider "aws" {}

variables {
  name     = "carts"
  hash_key = "id"
}

run "defaults_are_safe" {
  command = plan

  assert {
    condition     = aws_dynamodb_table.this.deletion_protection_enabled && one(aws_dynamodb_table.this.point_in_time_recovery).enabled
    error_message = "A table must be hard to lose."
  }
}

run "indexes_declare_their_keys" {
  command = plan

  variables {
    key_types      = { updated = "N" }
    global_indexes = { by-customer = { hash_key = "customer", range_key = "updated", attributes = [] } }
  }

  assert {
    condition     = { for it in aws_dynamodb_table.this.attribute : it.name => it.type } == { id = "S", customer = "S", updated = "N" }
    error_message = "Each key must be declared once, as text by default."
  }

  assert {
    condition     = one(aws_dynamodb_table.this.global_secondary_index).projection_type == "KEYS_ONLY"
    error_message = "An empty list of attributes must leave only the keys."
  }
}

run "rejects_a_type_for_what_is_no_key" {
  command = plan

  variables {
    key_types = { total = "N" }
  }

  expect_failures = [var.key_types]
}
