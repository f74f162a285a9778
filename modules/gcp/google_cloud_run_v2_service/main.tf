locals {
  ingresses = {
    internal      = "INGRESS_TRAFFIC_INTERNAL_ONLY"
    load_balancer = "INGRESS_TRAFFIC_INTERNAL_LOAD_BALANCER"
    all           = "INGRESS_TRAFFIC_ALL"
  }
}

resource "google_cloud_run_v2_service" "this" {
  name                 = var.name
  description          = var.description
  location             = var.location
  ingress              = local.ingresses[var.ingress]
  invoker_iam_disabled = var.allow_unauthenticated

  # A service holds no data.
  deletion_protection = false

  scaling {
    min_instance_count = var.min_instances
    max_instance_count = var.max_instances
  }

  template {
    service_account                  = var.service_account
    timeout                          = "${var.timeout_seconds}s"
    max_instance_request_concurrency = var.concurrency

    # A revision has a limit of its own, and the lower of the two holds.
    scaling {
      max_instance_count = var.max_instances
    }

    dynamic "vpc_access" {
      for_each = var.vpc_access[*]

      content {
        egress = vpc_access.value.all_traffic ? "ALL_TRAFFIC" : "PRIVATE_RANGES_ONLY"

        network_interfaces {
          subnetwork = vpc_access.value.subnetwork
          tags       = vpc_access.value.tags
        }
      }
    }

    containers {
      name       = "app"
      image      = var.image
      command    = var.command
      args       = var.args
      depends_on = [for name, sidecar in var.sidecars : name if sidecar.startup_probe != null]

      ports {
        container_port = var.port
      }

      resources {
        limits            = { cpu = var.cpu, memory = var.memory }
        cpu_idle          = var.cpu_idle
        startup_cpu_boost = true
      }

      dynamic "env" {
        for_each = var.env

        content {
          name  = env.key
          value = env.value
        }
      }

      dynamic "env" {
        for_each = var.secrets

        content {
          name = env.key

          value_source {
            secret_key_ref {
              secret  = env.value.secret_id
              version = env.value.version
            }
          }
        }
      }

      # Without this block, the provider would keep the last probe, with its old path and port.
      startup_probe {
        period_seconds    = 5
        timeout_seconds   = 3
        failure_threshold = 48

        dynamic "http_get" {
          for_each = var.health_check_path[*]

          content {
            path = http_get.value
            port = var.port
          }
        }

        dynamic "tcp_socket" {
          for_each = var.health_check_path == null ? [var.port] : []

          content {
            port = tcp_socket.value
          }
        }
      }

      dynamic "liveness_probe" {
        for_each = var.health_check_path[*]

        content {
          timeout_seconds = 3

          http_get {
            path = liveness_probe.value
            port = var.port
          }
        }
      }
    }

    dynamic "containers" {
      for_each = var.sidecars

      content {
        name  = containers.key
        image = containers.value.image
        args  = containers.value.args

        resources {
          limits            = { cpu = containers.value.cpu, memory = containers.value.memory }
          cpu_idle          = var.cpu_idle
          startup_cpu_boost = true
        }

        dynamic "startup_probe" {
          for_each = containers.value.startup_probe[*]

          content {
            period_seconds    = 1
            failure_threshold = 120

            http_get {
              path = startup_probe.value.path
              port = startup_probe.value.port
            }
          }
        }
      }
    }
  }

  labels = var.labels

  lifecycle {
    # gcloud and the console sign each deployment here.
    ignore_changes = [client, client_version]
  }
}

resource "google_cloud_run_v2_service_iam_member" "invoker" {
  for_each = var.invokers

  name     = google_cloud_run_v2_service.this.id
  location = var.location
  role     = "roles/run.invoker"
  member   = each.value
}
