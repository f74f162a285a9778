description: A Pub/Sub topic, and who may publish to it.
category: messaging
stateful: true
references:
  service_account_name: {module: google_service_account, output: member, input: member}
  kms_key_name: {module: google_kms_crypto_key, output: id, input: kms_key_id}
imports:
  # A grant adds one member to a policy and leaves the rest, even if that member has the role already.
  google_pubsub_topic_iam_member.this: create
