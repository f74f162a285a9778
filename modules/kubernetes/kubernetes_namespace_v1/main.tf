locals {
  namespace = kubernetes_namespace_v1.this.metadata[0].name
}

resource "kubernetes_namespace_v1" "this" {
  metadata {
    name        = var.name
    annotations = var.annotations

    # Enforcement refuses only pods. The warning also reaches whoever applies their deployment.
    labels = merge(var.labels, {
      "pod-security.kubernetes.io/enforce" = var.pod_security
      "pod-security.kubernetes.io/warn"    = var.pod_security
    })
  }
}

resource "kubernetes_network_policy_v1" "this" {
  count = var.ingress.isolated ? 1 : 0

  metadata {
    name      = "ingress"
    namespace = local.namespace
  }

  spec {
    policy_types = ["Ingress"]

    pod_selector {}

    ingress {
      dynamic "from" {
        for_each = setunion([var.name], var.ingress.from_namespaces)

        content {
          namespace_selector {
            match_labels = { "kubernetes.io/metadata.name" = from.value }
          }
        }
      }

      dynamic "from" {
        for_each = var.ingress.from_ranges

        content {
          ip_block {
            cidr = from.value
          }
        }
      }
    }
  }
}

resource "kubernetes_resource_quota_v1" "this" {
  count = length(var.quota) > 0 ? 1 : 0

  metadata {
    name      = "quota"
    namespace = local.namespace
  }

  spec {
    hard = var.quota
  }
}

resource "kubernetes_limit_range_v1" "this" {
  count = var.container_defaults == null ? 0 : 1

  metadata {
    name      = "defaults"
    namespace = local.namespace
  }

  spec {
    limit {
      type = "Container"
      # Kubernetes fills a missing request from its limit, which would show as a change for ever.
      default_request = merge(var.container_defaults.limits, var.container_defaults.requests)
      default         = var.container_defaults.limits
    }
  }
}

resource "kubernetes_role_binding_v1" "this" {
  for_each = var.access

  metadata {
    name      = each.key
    namespace = local.namespace
  }

  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = each.value.cluster_role
  }

  dynamic "subject" {
    for_each = concat(
      [for name in each.value.groups : { kind = "Group", name = name }],
      [for name in each.value.users : { kind = "User", name = name }],
    )

    content {
      api_group = "rbac.authorization.k8s.io"
      kind      = subject.value.kind
      name      = subject.value.name
    }
  }
}
