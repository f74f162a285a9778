description: A Cloud Run service with an identity of its own, which admits only internal, signed-in callers unless you open it.
category: containers
references:
  service_account_name: {module: google_service_account, output: email, input: service_account}
  invoker_names: {module: google_service_account, output: member, input: invokers}
  subnetwork_name: {module: google_compute_subnetwork, output: id, input: subnetwork}
  secret_name: {module: google_secret_manager_secret, output: name, input: secret_id}
imports:
  # A grant adds one member to a policy and leaves the rest, even if that member has the role already.
  google_cloud_run_v2_service_iam_member.invoker: create
