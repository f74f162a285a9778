description: A secret in Secret Manager, who may read it, and if you wish its value, which stays out of the state.
category: security
stateful: true
references:
  service_account_name: {module: google_service_account, output: member, input: member}
  kms_key_name: {module: google_kms_crypto_key, output: id, input: kms_key_id}
imports:
  # A new version leaves the older ones. Importing one would copy its value into the state.
  google_secret_manager_secret_version.this: create
  # A grant adds one member to a policy and leaves the rest, even if that member has the role already.
  google_secret_manager_secret_iam_member.this: create
