resource "google_container_node_pool" "this" {
  name           = var.name
  cluster        = var.cluster.name
  location       = var.cluster.location
  node_locations = var.node_locations

  initial_node_count = var.min_nodes_per_zone

  autoscaling {
    min_node_count = var.min_nodes_per_zone
    max_node_count = var.max_nodes_per_zone
  }

  management {
    auto_repair  = true
    auto_upgrade = true
  }

  upgrade_settings {
    max_surge       = var.max_surge
    max_unavailable = 0
  }

  node_config {
    machine_type = var.machine_type
    spot         = var.spot
    image_type   = "COS_CONTAINERD"
    disk_size_gb = var.disk_size_gb
    disk_type    = var.disk_type

    service_account = var.cluster.service_account
    # The account's roles set the limits.
    oauth_scopes = ["https://www.googleapis.com/auth/cloud-platform"]
    metadata     = { disable-legacy-endpoints = "true" }

    shielded_instance_config {
      enable_secure_boot          = true
      enable_integrity_monitoring = true
    }

    # Pods get their own identities, and never the node's.
    workload_metadata_config {
      mode = "GKE_METADATA"
    }

    dynamic "taint" {
      for_each = var.node_taints

      content {
        key    = taint.key
        value  = taint.value.value
        effect = taint.value.effect
      }
    }

    tags            = var.tags
    labels          = var.node_labels
    resource_labels = var.labels
  }

  lifecycle {
    # A new minimum, or a resize by hand, would otherwise replace the pool.
    ignore_changes = [initial_node_count]
  }
}
