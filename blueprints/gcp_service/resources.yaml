google_service_account:
  app: {name: !var name}

google_sql_database_instance:
  app:
    name: !var name
    region: !var yiac.region
    database_version: !var database_version
    tier: !var database_tier
    availability_type: !var database_availability
    service_connection_name: main
    backup: {location: !var yiac.region}
    databases: [app]
    iam_users:
      app: {service_account_name: app, database_roles: [cloudsqlsuperuser]} # so that it can make its tables
    deletion_protection: !var deletion_protection

google_cloud_run_v2_service:
  app:
    name: !var name
    location: !var yiac.region
    image: !var image
    port: !var port
    health_check_path: !var health_check_path
    service_account_name: app
    cpu: !var cpu
    memory: !var memory
    min_instances: !var min_instances
    max_instances: !var max_instances
    ingress: !var ingress
    invokers: !var invokers
    allow_unauthenticated: !var allow_unauthenticated
    vpc_access: {subnetwork_name: app}
    secrets: !var secrets
    env: !fn
      merge:
        - PGHOST: 127.0.0.1
          PGPORT: "5432"
          PGDATABASE: app
          PGUSER: !ref google_sql_database_instance.app.iam_user_names.app
          PGSSLMODE: disable
        - !var env
    sidecars:
      # The proxy encrypts each connection, and signs it in as the service's account.
      database:
        image: !var proxy_image
        args:
          - --auto-iam-authn
          - --private-ip
          - --lazy-refresh # An idle instance has no CPU with which to renew a certificate.
          - --port=5432
          - --health-check
          - --http-address=0.0.0.0
          - --http-port=9739
          - !ref google_sql_database_instance.app.connection_name
        startup_probe: {path: /startup, port: 9739}

outputs:
  url: !ref google_cloud_run_v2_service.app.uri
  service_account: !ref google_service_account.app.email
  database: !ref google_sql_database_instance.app.connection_name
