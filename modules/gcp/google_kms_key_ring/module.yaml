description: A ring that holds Cloud KMS keys in one location.
category: security
references:
  service_account_name: {module: google_service_account, output: member, input: member}
imports:
  # A grant adds one member to a policy and leaves the rest, even if that member has the role already.
  google_kms_key_ring_iam_member.this: create
