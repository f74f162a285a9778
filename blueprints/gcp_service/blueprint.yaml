description: >-
  A Cloud Run service with a PostgreSQL database of its own, in the network of `gcp_network`. The service finds the
  database through PGHOST, PGPORT, PGDATABASE and PGUSER, and needs no password.
inputs:
  name:
    type: string
    description: Name of the service, its account and its database server, with 6 to 30 characters.
    default: !sub "${yiac.env}-${yiac.stack}"
  image: {type: string, description: The image to run.}
  port: {type: number, description: The port on which the container listens., default: 8080}
  health_check_path: {type: string, description: A path that answers while the service is healthy., default: null}
  env: {type: map(string), description: Environment variables that are not secret., default: {}}
  secrets:
    type: "map(object({secret_id = string, version = optional(string)}))"
    description: Environment variables from Secret Manager. Let the account `app` read each secret.
    default: {}
  cpu: {type: string, description: CPUs of each instance., default: "1"}
  memory: {type: string, description: Memory of each instance., default: 512Mi}
  min_instances: {type: number, description: Instances that stay ready when there are no requests., default: 0}
  max_instances: {type: number, description: Most instances that run at once., default: 10}
  ingress:
    type: string
    description: Where requests may come from, as `internal`, `load_balancer` or `all`.
    default: internal
  invokers:
    type: map(string)
    description: Who may call the service, keyed by name, as members such as `group:team@example.com`.
    default: {}
  allow_unauthenticated:
    type: bool
    description: "Whether callers need no Google identity. With `ingress: all`, `public_access` then needs a waiver."
    default: false
  database_version: {type: string, description: The version of PostgreSQL., default: POSTGRES_17}
  database_tier: {type: string, description: Size of the database server., default: db-custom-1-3840}
  database_availability:
    type: string
    description: "`REGIONAL` keeps a standby of the database in a second zone."
    default: ZONAL
  deletion_protection:
    type: bool
    description: Whether deleting the database server fails. Apply `false` before you remove the stack.
    default: true
  proxy_image:
    type: string
    description: The image of the Cloud SQL Auth Proxy.
    default: gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.18.0
