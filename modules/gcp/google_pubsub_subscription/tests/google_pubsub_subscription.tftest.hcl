mock_provider "google" {
  mock_resource "google_pubsub_subscription" {
    defaults = { id = "projects/acme/subscriptions/shipping" }
  }
}

variables {
  name  = "shipping"
  topic = "projects/acme/topics/orders"
}

run "never_expires_and_can_move_dead_letters" {
  command = plan

  variables {
    dead_letter = { topic = "projects/acme/topics/failed", project_number = "42" }
  }

  assert {
    condition     = google_pubsub_subscription.this.expiration_policy[0].ttl == ""
    error_message = "A subscription must never expire."
  }

  assert {
    condition     = google_pubsub_topic_iam_member.dead_letter[0].member == "serviceAccount:service-42@gcp-sa-pubsub.iam.gserviceaccount.com" && google_pubsub_subscription_iam_member.dead_letter[0].role == "roles/pubsub.subscriber" && google_pubsub_subscription_iam_member.dead_letter[0].subscription == "shipping"
    error_message = "Pub/Sub's service agent must get both of its grants."
  }
}

run "rejects_a_project_id_and_plain_http" {
  command = plan

  variables {
    dead_letter = { topic = "projects/acme/topics/failed", project_number = "acme" }
    push        = { endpoint = "http://example.com", service_account = "web@acme.iam.gserviceaccount.com" }
  }

  expect_failures = [var.dead_letter, var.push]
}
