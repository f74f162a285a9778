google_project_service:
  api:
    for_each: [container, run, sqladmin]
    name: !var each.key
