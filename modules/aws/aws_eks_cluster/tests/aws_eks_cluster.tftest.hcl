mock_provider "aws" {
  mock_data "aws_partition" {
    defaults = { partition = "aws" }
  }

  mock_resource "aws_iam_role" {
    defaults = { arn = "arn:aws:iam::123456789012:role/mock" }
  }

  mock_resource "aws_eks_cluster" {
    defaults = {
      certificate_authority = [{ data = "UEVN" }]
      identity              = [{ oidc = [{ issuer = "https://oidc.example.com" }] }]
    }
  }
}

variables {
  name               = "main"
  kubernetes_version = "1.35"
  subnet_ids         = ["subnet-1", "subnet-2"]
  kms_key_arn        = "arn:aws:kms:eu-west-1:123456789012:key/1"
}

run "is_private_and_admits_only_those_listed" {
  command = plan

  variables {
    access = {
      deploy = { principal_arn = "arn:aws:iam::123456789012:role/deploy", policy = "AmazonEKSEditPolicy", namespaces = ["shop"] }
      audit  = { principal_arn = "arn:aws:iam::123456789012:role/audit", kubernetes_groups = ["auditors"] }
    }
  }

  assert {
    condition     = !aws_eks_cluster.this.vpc_config[0].endpoint_public_access && !aws_eks_cluster.this.access_config[0].bootstrap_cluster_creator_admin_permissions
    error_message = "The API must be private, and its maker no administrator."
  }

  assert {
    condition     = { for key, it in aws_eks_access_policy_association.this : key => it.access_scope[0].type } == { deploy = "namespace" }
    error_message = "Only an entry with a policy may get one, within its namespaces."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    kms_key_arn        = "arn:aws:kms:eu-west-1:123456789012:alias/data"
    kubernetes_version = "1.35.1"
    subnet_ids         = ["subnet-1"]
    access             = { nobody = { principal_arn = "arn:aws:iam::123456789012:role/audit" } }
  }

  expect_failures = [var.kms_key_arn, var.kubernetes_version, var.subnet_ids, var.access]
}

run "rejects_a_role_that_is_listed_twice" {
  command = plan

  variables {
    access = {
      view = { principal_arn = "arn:aws:iam::123456789012:role/deploy", policy = "AmazonEKSViewPolicy" }
      edit = { principal_arn = "arn:aws:iam::123456789012:role/deploy", policy = "AmazonEKSEditPolicy", namespaces = ["shop"] }
    }
  }

  expect_failures = [var.access]
}
