resource "github_membership" "this" {
  username             = var.name
  role                 = var.role
  downgrade_on_destroy = var.downgrade_on_destroy
}
