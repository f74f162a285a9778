# What the pipeline needs in one account: storage for state, and the service accounts that it plans and applies with.
resource.google_project_service:
  compute: {service: compute.googleapis.com, disable_on_destroy: false}
  credentials: {service: iamcredentials.googleapis.com, disable_on_destroy: false}
  iam: {service: iam.googleapis.com, disable_on_destroy: false}
  projects: {service: cloudresourcemanager.googleapis.com, disable_on_destroy: false}
  sts: {service: sts.googleapis.com, disable_on_destroy: false}

google_storage_bucket:
  state:
    name: !var storage
    location: {{region}}
    iam_members:
      plan-reads: {role: roles/storage.objectViewer, service_account_name: plan}

google_iam_workload_identity_pool:
  github:
    name: {{name}}
    depends_on: &services [resource.google_project_service.iam, resource.google_project_service.projects]
    oidc_providers:
      github:
        issuer_uri: https://token.actions.githubusercontent.com
        # A job in a GitHub environment, which is what may apply, must be in one of the platform's workflows, at any
        # release. Before you pin a commit or a branch, admit it here and apply.
        attribute_condition: >-
          assertion.repository == '{{owner}}/{{repository}}' && assertion.repository_id == '{{repository_id}}' &&
          (!assertion.sub.contains(':environment:') ||
          ({{workflow_condition}}))
        attribute_mapping:
          # A merge queue's own subject changes with each run, and can pass Google's limit of 127 bytes.
          google.subject: "assertion.event_name == 'merge_group' ? 'merge_group' : assertion.sub"

# GitHub writes a subject with or without IDs, by the repository's age and settings.
# The roles cover the catalog's modules. Add those of other services that you manage.
google_service_account:
  plan:
    name: {{name}}-plan
    depends_on: *services
    project_roles:
      - roles/artifactregistry.reader # also reads the images and packages
      - roles/bigquery.metadataViewer
      - roles/browser
      - roles/cloudkms.viewer
      - roles/cloudsql.viewer
      - roles/compute.networkViewer
      - roles/compute.viewer
      - roles/container.viewer
      - roles/dns.reader
      - roles/iam.securityReviewer
      - roles/iam.serviceAccountViewer
      - roles/iam.workloadIdentityPoolViewer
      - roles/pubsub.viewer
      - roles/run.viewer
      - roles/secretmanager.viewer
      - roles/serviceusage.serviceUsageViewer
      - roles/storage.bucketViewer
      # A plan needs this for a version that is not write-only. Whoever can push a branch then reads every secret.
      # - roles/secretmanager.secretAccessor
    workload_identities:
      github:
        pool_name: github
        subjects:
          - merge_group
          - "{{by_name}}:pull_request"
          - "{{by_name}}:ref:refs/heads/{{branch}}"
          - "{{by_id}}:pull_request"
          - "{{by_id}}:ref:refs/heads/{{branch}}"
  apply:
    name: {{name}}-apply
    depends_on: *services
    project_roles:
      - roles/artifactregistry.admin
      - roles/bigquery.admin
      - roles/cloudkms.admin
      - roles/cloudsql.admin
      - roles/compute.admin
      - roles/container.admin
      - roles/dns.admin
      - roles/iam.serviceAccountAdmin
      - roles/iam.serviceAccountUser
      - roles/iam.workloadIdentityPoolAdmin
      - roles/pubsub.admin
      - roles/resourcemanager.projectIamAdmin
      - roles/run.admin
      - roles/secretmanager.admin
      - roles/servicenetworking.networksAdmin
      - roles/serviceusage.serviceUsageAdmin
      - roles/storage.admin
    workload_identities:
      github:
        pool_name: github
        subjects:
          - !sub "{{by_name}}:environment:{{cloud}}-{{applier}}"
          - !sub "{{by_id}}:environment:{{cloud}}-{{applier}}"
