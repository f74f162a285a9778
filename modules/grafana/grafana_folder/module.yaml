description: A Grafana folder, and who may see or edit its dashboards. It cannot be deleted while it holds any.
category: monitoring
references:
  parent_folder_name: {module: grafana_folder, output: uid, input: parent_folder_uid}
imports:
  grafana_folder_permission.this: ${main.id}
