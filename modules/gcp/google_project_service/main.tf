resource "google_project_service" "this" {
  service = strcontains(var.name, ".") ? var.name : "${var.name}.googleapis.com"

  # Disabling an API stops or deletes everything that uses it, in every stack.
  disable_on_destroy = false
}
