azuread_group:
  database-admins:
    description: Administers the SQL servers.
    users: [dba@example.com]
    member_names: [app]
