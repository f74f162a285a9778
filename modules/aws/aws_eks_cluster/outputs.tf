locals {
  cluster_ca_certificate = base64decode(aws_eks_cluster.this.certificate_authority[0].data)

  exec = {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--output", "json", "--region", aws_eks_cluster.this.region, "--cluster-name", aws_eks_cluster.this.name]
  }
}

output "id" {
  description = "ID of the cluster."
  value       = aws_eks_cluster.this.id
}

output "arn" {
  description = "ARN of the cluster."
  value       = aws_eks_cluster.this.arn
}

output "name" {
  description = "Name of the cluster."
  value       = aws_eks_cluster.this.name
}

output "host" {
  description = "URL of the API server."
  value       = aws_eks_cluster.this.endpoint
}

output "cluster_ca_certificate" {
  description = "Certificate of the cluster's authority, as PEM."
  value       = local.cluster_ca_certificate
}

output "exec" {
  description = "How a client gets a token: from the AWS CLI, with the credentials in its environment."
  value       = local.exec
}

output "kubernetes" {
  description = "The Helm provider's whole `kubernetes` argument. It holds no credential."
  value       = { host = aws_eks_cluster.this.endpoint, cluster_ca_certificate = local.cluster_ca_certificate, exec = local.exec }
}

output "oidc_issuer_url" {
  description = "Issuer of service account tokens, for an `aws_iam_openid_connect_provider`."
  value       = aws_eks_cluster.this.identity[0].oidc[0].issuer
}

output "security_group_id" {
  description = "ID of the security group that EKS makes for the control plane and the nodes."
  value       = aws_eks_cluster.this.vpc_config[0].cluster_security_group_id
}

output "reference" {
  description = "What a node group needs to know of the cluster."
  value = {
    name              = aws_eks_cluster.this.name
    version           = aws_eks_cluster.this.version
    security_group_id = aws_eks_cluster.this.vpc_config[0].cluster_security_group_id
  }

  # Nodes should start with the network add-on's settings in place.
  depends_on = [aws_eks_addon.this]
}
