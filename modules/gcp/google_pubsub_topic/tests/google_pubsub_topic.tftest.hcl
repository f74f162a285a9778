mock_provider "google" {}

variables {
  name = "orders"
}

run "keeps_messages_where_asked" {
  command = plan

  variables {
    retention_days  = 2
    storage_regions = ["europe-west1"]
  }

  assert {
    condition     = google_pubsub_topic.this.message_retention_duration == "172800s" && one(google_pubsub_topic.this.message_storage_policy[0].allowed_persistence_regions) == "europe-west1" && length(google_pubsub_topic_iam_member.this) == 0
    error_message = "A topic must keep messages as long as, and only where, it is told, with no grant of its own."
  }
}

run "rejects_a_reserved_name_and_long_retention" {
  command = plan

  variables {
    name           = "google-orders"
    retention_days = 60
  }

  expect_failures = [var.name, var.retention_days]
}
