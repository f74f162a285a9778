description: A service account without keys, its project roles, and who may impersonate it.
category: identity
references:
  pool_name: {module: google_iam_workload_identity_pool, output: name, input: pool}
  service_account_name: {module: google_service_account, output: member, input: member}
imports:
  # A grant adds one member to a policy and leaves the rest, even if that member has the role already.
  google_project_iam_member.this: create
  google_project_iam_member.other: create
  google_service_account_iam_member.workload: create
  google_service_account_iam_member.this: create
