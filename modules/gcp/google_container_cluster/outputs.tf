output "id" {
  description = "ID of the cluster."
  value       = google_container_cluster.this.id
}

output "name" {
  description = "Name of the cluster."
  value       = google_container_cluster.this.name
}

output "kubernetes" {
  description = "The Helm provider's whole `kubernetes` argument. It holds no credential: `gke-gcloud-auth-plugin` gets a token."
  value = {
    host = "https://${var.dns_endpoint ? local.dns_name : local.private_ip}"
    # The DNS name has a certificate from a public authority.
    cluster_ca_certificate = var.dns_endpoint ? "" : local.authority
    exec = {
      api_version = "client.authentication.k8s.io/v1beta1"
      command     = "gke-gcloud-auth-plugin"
      args        = ["--use_application_default_credentials"]
    }
  }
}

output "workload_pool" {
  description = "Pool in which Kubernetes service accounts are IAM principals."
  value       = local.workload_pool

  # The pool exists only once the project has a cluster.
  depends_on = [google_container_cluster.this]
}

output "node_member" {
  description = "The nodes' account as an IAM member, which needs `roles/artifactregistry.reader` to pull images."
  value       = google_service_account.nodes.member
}

output "reference" {
  description = "Name, location and nodes' account together, as a node pool needs them."
  value = {
    # Unlike the name, the ID is unknown while the cluster is replaced, so its pools are made again too.
    name            = basename(google_container_cluster.this.id)
    location        = google_container_cluster.this.location
    service_account = google_service_account.nodes.email
  }
}
