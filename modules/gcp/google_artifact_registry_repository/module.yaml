description: A private repository for images or packages, whose image tags cannot be moved.
category: containers
stateful: true
references:
  service_account_name: {module: google_service_account, output: member, input: member}
  cluster_name: {module: google_container_cluster, output: node_member, input: member}
  kms_key_name: {module: google_kms_crypto_key, output: id, input: kms_key_id}
imports:
  # A grant adds one member to a policy and leaves the rest, even if that member has the role already.
  google_artifact_registry_repository_iam_member.this: create
