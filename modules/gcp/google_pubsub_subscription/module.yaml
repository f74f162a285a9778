description: A Pub/Sub subscription that never expires, retries with a growing delay, and can set failed messages aside.
category: messaging
stateful: true
references:
  topic_name: {module: google_pubsub_topic, output: id, input: topic}
  service_account_name: {module: google_service_account, output: member, input: member}
  push.service_account_name: {module: google_service_account, output: email, input: service_account}
imports:
  # A grant adds one member to a policy and leaves the rest, even if that member has the role already.
  google_pubsub_subscription_iam_member.this: create
  google_pubsub_subscription_iam_member.dead_letter: create
  google_pubsub_topic_iam_member.dead_letter: create
