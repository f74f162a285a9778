locals {
  # An export holds these numbers of the server that it came from.
  model = { for key, value in jsondecode(var.config_json) : key => value if !contains(["id", "version"], key) }
}

resource "grafana_dashboard" "this" {
  folder      = var.folder_uid
  config_json = jsonencode(merge(local.model, { uid = var.name }, { for title in var.title[*] : "title" => title }))

  # Taking over a dashboard that exists needs `import_id`.
  overwrite = false
}
