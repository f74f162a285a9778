resource "grafana_folder" "this" {
  uid               = var.name
  title             = coalesce(var.title, var.name)
  parent_folder_uid = var.parent_folder_uid

  # Grafana deletes a folder's dashboards and alert rules with it, including those that were made by hand.
  prevent_destroy_if_not_empty = var.prevent_destroy_if_not_empty
}

resource "grafana_folder_permission" "this" {
  count = var.permissions == null ? 0 : 1

  folder_uid = grafana_folder.this.uid

  dynamic "permissions" {
    for_each = var.permissions

    content {
      permission = permissions.value.permission
      role       = permissions.value.role
      team_id    = permissions.value.team_id
      user_id    = permissions.value.user_id
    }
  }
}
