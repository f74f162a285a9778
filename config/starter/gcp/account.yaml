# This environment has a project of its own, so that whoever approves an apply in another cannot reach it.
gcp_projects:
  {{env}}:
    id: <{{env}}-project>
    region: {{region}}
    # `yiac output {{cloud}}/{{env}}/bootstrap` shows this, once that stack has applied.
    workload_identity_provider: projects/<project-number>/locations/global/workloadIdentityPools/{{name}}/providers/github
    plan_service_account: {{name}}-plan
    apply_service_account: {{name}}-apply
default_gcp_project: {{env}}
backend:
  bucket: &storage <{{env}}-storage>
