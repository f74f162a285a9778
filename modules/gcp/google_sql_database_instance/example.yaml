google_sql_database_instance:
  - name: orders
    database_version: POSTGRES_17
    service_connection_name: main
    databases: [orders]
    iam_users:
      web: {service_account_name: web-server}
    password_users:
      migrations: {password: !secret ORDERS_MIGRATIONS_PASSWORD}
