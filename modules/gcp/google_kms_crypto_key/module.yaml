description: A Cloud KMS key that rotates itself, and who may use it. Removing it destroys its versions after a wait.
category: security
stateful: true
references:
  key_ring_name: {module: google_kms_key_ring, output: id, input: key_ring}
  service_account_name: {module: google_service_account, output: member, input: member}
imports:
  # A grant adds one member to a policy and leaves the rest, even if that member has the role already.
  google_kms_crypto_key_iam_member.this: create
