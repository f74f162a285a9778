mock_provider "google" {}

variables {
  name    = "general"
  cluster = { name = "main", location = "europe-west1", service_account = "nodes@acme.iam.gserviceaccount.com" }
}

run "shielded_and_apart_from_its_pods" {
  command = plan

  assert {
    condition     = google_container_node_pool.this.node_config[0].shielded_instance_config[0].enable_secure_boot && google_container_node_pool.this.node_config[0].workload_metadata_config[0].mode == "GKE_METADATA" && google_container_node_pool.this.node_config[0].service_account == var.cluster.service_account
    error_message = "Nodes must be shielded, run as the cluster's account, and hide it from pods."
  }
}

run "rejects_the_default_name_and_crossed_limits" {
  command = plan

  variables {
    name               = "default-pool"
    min_nodes_per_zone = 5
  }

  expect_failures = [var.name, var.max_nodes_per_zone]
}
