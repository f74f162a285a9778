mock_provider "google" {}

variables {
  name            = "shop"
  location        = "europe-west1"
  image           = "shop:1"
  service_account = "web@acme.iam.gserviceaccount.com"
}

run "closed_and_behind_its_sidecar" {
  command = plan

  variables {
    sidecars = {
      proxy = { image = "proxy:1", startup_probe = { path = "/startup", port = 9090 } }
      agent = { image = "agent:1" }
    }
  }

  assert {
    condition     = google_cloud_run_v2_service.this.ingress == "INGRESS_TRAFFIC_INTERNAL_ONLY" && !google_cloud_run_v2_service.this.invoker_iam_disabled
    error_message = "A service must admit only internal callers who have signed in."
  }

  assert {
    condition     = google_cloud_run_v2_service.this.template[0].containers[0].image == "shop:1" && google_cloud_run_v2_service.this.template[0].containers[0].depends_on == tolist(["proxy"])
    error_message = "The main container must come first, and wait only for sidecars that have a probe."
  }
}

run "rejects_a_reserved_variable_and_crossed_limits" {
  command = plan

  variables {
    env           = { PORT = "80" }
    min_instances = 20
  }

  expect_failures = [var.env, var.max_instances]
}

run "the_probe_follows_the_port" {
  command = plan

  variables {
    port = 3000
  }

  assert {
    condition     = google_cloud_run_v2_service.this.template[0].containers[0].startup_probe[0].tcp_socket[0].port == 3000
    error_message = "With no path, the service must be probed at its present port."
  }
}

run "a_path_replaces_the_plain_probe" {
  command = plan

  variables {
    health_check_path = "/health"
  }

  assert {
    condition     = google_cloud_run_v2_service.this.template[0].containers[0].startup_probe[0].http_get[0].path == "/health" && length(google_cloud_run_v2_service.this.template[0].containers[0].startup_probe[0].tcp_socket) == 0
    error_message = "A probe must be of one kind."
  }
}
