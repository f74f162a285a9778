description: A private, versioned bucket whose access is set by IAM alone.
category: storage
stateful: true
references:
  service_account_name: {module: google_service_account, output: member, input: member}
  log_bucket_name: {module: google_storage_bucket, output: name, input: log_bucket}
imports:
  # A grant adds one member to a policy and leaves the rest, even if that member has the role already.
  google_storage_bucket_iam_member.this: create
