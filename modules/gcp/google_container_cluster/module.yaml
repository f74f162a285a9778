description: A private GKE cluster with Workload Identity and an account for its nodes. Add node pools, or turn on Autopilot.
category: containers
stateful: true
references:
  network_name: {module: google_compute_network, output: id, input: network}
  subnetwork_name: {module: google_compute_subnetwork, output: id, input: subnetwork}
  kms_key_name: {module: google_kms_crypto_key, output: id, input: kms_key_id}
imports:
  google_service_account.nodes: projects/${main.project}/serviceAccounts/${self.account_id}@${main.project}.iam.gserviceaccount.com
  # A grant adds one member to a policy and leaves the rest, even if that member has the role already.
  google_project_iam_member.nodes: create
