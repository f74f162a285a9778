description: A Grafana dashboard from its JSON, at a URL that stays the same.
category: monitoring
references:
  folder_name: {module: grafana_folder, output: uid, input: folder_uid}
