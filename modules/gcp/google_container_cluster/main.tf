locals {
  # Autopilot decides about nodes itself, and refuses their settings even when they are off.
  standard = var.enable_autopilot ? [] : [true]

  workload_pool = "${google_service_account.nodes.project}.svc.id.goog"

  dns_name   = one(google_container_cluster.this.control_plane_endpoints_config[0].dns_endpoint_config[*].endpoint)
  private_ip = google_container_cluster.this.private_cluster_config[0].private_endpoint
  authority  = base64decode(join("", google_container_cluster.this.master_auth[*].cluster_ca_certificate))
}

# Without this account, nodes would run as Compute Engine's default one, which may edit the whole project.
resource "google_service_account" "nodes" {
  account_id   = "gke-${substr(var.name, 0, 17)}-${substr(sha256("${var.location}/${var.name}"), 0, 8)}"
  display_name = "Nodes of the cluster ${var.name}"
}

resource "google_project_iam_member" "nodes" {
  project = google_service_account.nodes.project
  role    = "roles/container.defaultNodeServiceAccount"
  member  = google_service_account.nodes.member
}

resource "google_container_cluster" "this" {
  name                = var.name
  location            = var.location
  node_locations      = var.node_locations
  deletion_protection = var.deletion_protection
  enable_autopilot    = var.enable_autopilot ? true : null

  network    = var.network
  subnetwork = var.subnetwork
  # This data path enforces network policies.
  datapath_provider = "ADVANCED_DATAPATH"

  # GKE cannot make a cluster without a pool, so the provider makes one and deletes it.
  remove_default_node_pool = one(local.standard)
  initial_node_count       = var.enable_autopilot ? null : 1

  dynamic "node_config" {
    for_each = local.standard

    content {
      service_account = google_service_account.nodes.email
      metadata        = { disable-legacy-endpoints = "true" }

      shielded_instance_config {
        enable_secure_boot = true
      }

      workload_metadata_config {
        mode = "GKE_METADATA"
      }
    }
  }

  dynamic "cluster_autoscaling" {
    for_each = var.enable_autopilot ? [true] : []

    content {
      auto_provisioning_defaults {
        service_account = google_service_account.nodes.email
        oauth_scopes    = ["https://www.googleapis.com/auth/cloud-platform"]
      }
    }
  }

  dynamic "workload_identity_config" {
    for_each = local.standard

    content {
      workload_pool = local.workload_pool
    }
  }

  ip_allocation_policy {
    cluster_secondary_range_name  = var.pods_range
    services_secondary_range_name = var.services_range
  }

  private_cluster_config {
    enable_private_nodes    = true
    enable_private_endpoint = true
  }

  master_authorized_networks_config {
    private_endpoint_enforcement_enabled = true

    dynamic "cidr_blocks" {
      for_each = var.authorized_networks

      content {
        display_name = cidr_blocks.key
        cidr_block   = cidr_blocks.value
      }
    }
  }

  control_plane_endpoints_config {
    dns_endpoint_config {
      allow_external_traffic = var.dns_endpoint
    }
  }

  release_channel {
    channel = var.release_channel
  }

  maintenance_policy {
    daily_maintenance_window {
      start_time = var.maintenance_start_time
    }
  }

  # Without this block, the provider would leave the cluster on a key that the entry no longer names.
  database_encryption {
    state    = var.encryption == null ? "DECRYPTED" : "ENCRYPTED"
    key_name = one(var.encryption[*].kms_key_id)
  }

  resource_labels = var.labels

  depends_on = [google_project_iam_member.nodes]

  lifecycle {
    # These describe the deleted pool. A difference would replace the cluster, or delete an imported one's first pool.
    ignore_changes = [node_config, initial_node_count, remove_default_node_pool]
  }
}
