mock_provider "google" {
  mock_resource "google_container_cluster" {
    defaults = { id = "projects/acme/locations/europe-west1/clusters/main" }
  }

  mock_resource "google_service_account" {
    defaults = {
      project = "acme"
      email   = "nodes@acme.iam.gserviceaccount.com"
      member  = "serviceAccount:nodes@acme.iam.gserviceaccount.com"
    }
  }
}

variables {
  name       = "main"
  location   = "europe-west1"
  network    = "projects/acme/global/networks/main"
  subnetwork = "projects/acme/regions/europe-west1/subnetworks/nodes"
}

run "private_with_its_own_identity" {
  command = plan

  assert {
    condition     = google_container_cluster.this.private_cluster_config[0].enable_private_nodes && google_container_cluster.this.private_cluster_config[0].enable_private_endpoint && !google_container_cluster.this.control_plane_endpoints_config[0].dns_endpoint_config[0].allow_external_traffic
    error_message = "Neither the nodes nor the control plane may be reachable from the internet."
  }

  assert {
    condition     = google_container_cluster.this.workload_identity_config[0].workload_pool == "acme.svc.id.goog" && google_container_cluster.this.remove_default_node_pool
    error_message = "A cluster must use its project's pool of identities, and keep no nodes of its own."
  }
}

run "autopilot" {
  command = plan

  variables {
    enable_autopilot = true
  }

  assert {
    condition     = google_container_cluster.this.cluster_autoscaling[0].auto_provisioning_defaults[0].service_account == output.reference.service_account && google_container_cluster.this.remove_default_node_pool == null
    error_message = "Autopilot's nodes must run as the cluster's own account."
  }
}

run "rejects_the_internet_and_zonal_autopilot" {
  command = plan

  variables {
    location            = "europe-west1-b"
    enable_autopilot    = true
    authorized_networks = { all = "0.0.0.0/0" }
  }

  expect_failures = [var.enable_autopilot, var.authorized_networks]
}

run "admits_only_its_ranges_and_drops_an_unnamed_key" {
  command = plan

  variables {
    authorized_networks = { runners = "10.0.2.0/24", office = "172.31.0.0/16" }
  }

  assert {
    condition     = google_container_cluster.this.master_authorized_networks_config[0].private_endpoint_enforcement_enabled && google_container_cluster.this.database_encryption[0].state == "DECRYPTED" && output.reference.name == "main"
    error_message = "The ranges must bind the private address, no key may linger, and pools must get the cluster's name."
  }
}

run "rejects_a_public_range" {
  command = plan

  variables {
    authorized_networks = { office = "172.32.0.0/24" }
  }

  expect_failures = [var.authorized_networks]
}
