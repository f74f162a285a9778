mock_provider "kubernetes" {}

variables {
  name = "shop"
}

run "isolated_and_unprivileged" {
  command = plan

  variables {
    ingress = { from_namespaces = ["gateway"] }
  }

  assert {
    condition     = kubernetes_namespace_v1.this.metadata[0].labels["pod-security.kubernetes.io/enforce"] == "baseline"
    error_message = "A namespace must refuse privileged pods."
  }

  assert {
    condition     = [for it in kubernetes_network_policy_v1.this[0].spec[0].ingress[0].from : it.namespace_selector[0].match_labels["kubernetes.io/metadata.name"]] == ["gateway", "shop"]
    error_message = "Only the namespace itself and the listed ones may connect."
  }
}

run "rejects_a_reserved_name_and_a_label_with_a_space" {
  command = plan

  variables {
    name   = "kube-shop"
    labels = { owner = "Platform Team" }
  }

  expect_failures = [var.name, var.labels]
}
