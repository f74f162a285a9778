locals {
  # Unlike the name, the ID is unknown while the subscription is replaced, so its grants are made again too.
  subscription = basename(google_pubsub_subscription.this.id)

  # Pub/Sub moves dead letters as this account. Without its two grants it moves none, and reports no error.
  service_agent = one([for it in var.dead_letter[*] : "serviceAccount:service-${it.project_number}@gcp-sa-pubsub.iam.gserviceaccount.com"])
}

resource "google_pubsub_subscription" "this" {
  name   = var.name
  topic  = var.topic
  filter = var.filter

  ack_deadline_seconds         = var.ack_deadline_seconds
  message_retention_duration   = "${var.retention_days * 86400}s"
  enable_message_ordering      = var.enable_message_ordering
  enable_exactly_once_delivery = var.enable_exactly_once_delivery

  # Otherwise Google deletes a subscription that has been idle for 31 days.
  expiration_policy {
    ttl = ""
  }

  retry_policy {
    minimum_backoff = "${var.retry.min_seconds}s"
    maximum_backoff = "${var.retry.max_seconds}s"
  }

  dynamic "dead_letter_policy" {
    for_each = var.dead_letter[*]

    content {
      dead_letter_topic     = dead_letter_policy.value.topic
      max_delivery_attempts = dead_letter_policy.value.max_delivery_attempts
    }
  }

  dynamic "push_config" {
    for_each = var.push[*]

    content {
      push_endpoint = push_config.value.endpoint

      oidc_token {
        service_account_email = push_config.value.service_account
        audience              = push_config.value.audience
      }
    }
  }

  labels = var.labels
}

resource "google_pubsub_subscription_iam_member" "this" {
  for_each = var.iam_members

  subscription = local.subscription
  role         = each.value.role
  member       = each.value.member
}

resource "google_pubsub_subscription_iam_member" "dead_letter" {
  count = var.dead_letter == null ? 0 : 1

  subscription = local.subscription
  role         = "roles/pubsub.subscriber"
  member       = local.service_agent
}

resource "google_pubsub_topic_iam_member" "dead_letter" {
  count = var.dead_letter == null ? 0 : 1

  topic  = var.dead_letter.topic
  role   = "roles/pubsub.publisher"
  member = local.service_agent
}
