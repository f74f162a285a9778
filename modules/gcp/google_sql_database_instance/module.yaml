description: A Cloud SQL server for PostgreSQL or MySQL, with only a private address, backups, its databases and its users.
category: database
stateful: true
references:
  service_connection_name: {module: google_service_networking_connection, output: network, input: private_network}
  service_account_name: {module: google_service_account, output: member, input: member}
  kms_key_name: {module: google_kms_crypto_key, output: id, input: kms_key_id}
imports:
  google_sql_database.this: projects/${main.project}/instances/${main.name}/databases/${self.name}
  # The ID of a user has the host in it for MySQL, and not for PostgreSQL.
  google_sql_user.iam: manual
  google_sql_user.password: manual
  # A grant adds one member to a policy and leaves the rest, even if that member has the role already.
  google_project_iam_member.this: create
