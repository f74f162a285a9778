mock_provider "google" {}

variables {
  name = "payments-key"
}

run "empty_and_in_its_regions" {
  command = plan

  variables {
    replicas = { europe-west1 = {} }
  }

  assert {
    condition     = length(google_secret_manager_secret_version.this) + length(google_secret_manager_secret.this.replication[0].auto) == 0 && google_secret_manager_secret.this.replication[0].user_managed[0].replicas[0].location == "europe-west1"
    error_message = "A secret must have no version that was not given, and stay in its regions."
  }
}

run "rejects_a_value_without_a_version" {
  command = plan

  variables {
    secret_data = "example"
  }

  expect_failures = [var.secret_data_version]
}

run "a_new_value_leaves_the_last_readable" {
  command = plan

  variables {
    secret_data         = "example"
    secret_data_version = 2
  }

  assert {
    condition     = google_secret_manager_secret_version.this[0].deletion_policy == "ABANDON" && google_secret_manager_secret_version.this[0].secret_data == null
    error_message = "A value must stay out of the state, and outlive its replacement."
  }
}

run "rejects_a_key_for_only_one_replica" {
  command = plan

  variables {
    replicas = { europe-west1 = {}, europe-west4 = { encryption = { kms_key_id = "key" } } }
  }

  expect_failures = [var.replicas]
}
