# What the pipeline needs in one account: storage for state, and the roles that it plans and applies with.
aws_s3_bucket:
  state:
    name: !var storage

# An account holds this issuer once. If yours has it, delete this entry, and below write
# `provider_arn: ARN` in place of each `provider_name: github`.
aws_iam_openid_connect_provider:
  github:
    url: https://token.actions.githubusercontent.com
    client_id_list: &audiences [{{audience}}]

# GitHub writes a subject with or without IDs, by the repository's age and settings.
aws_iam_role:
  plan:
    name: {{name}}-plan
    aws_managed_policies: [ReadOnlyAccess] # This covers state too.
    # ReadOnlyAccess neither reads a secret's value nor decrypts. A plan needs the first to refresh a secret's version,
    # and the second for state, secrets or parameters under your own KMS key. Whoever can push a branch gets what you
    # grant here, so uncomment only what you need, and name each secret and key.
    # inline_policies:
    #   refresh: !json
    #     Version: "2012-10-17"
    #     Statement:
    #       - Effect: Allow
    #         Action: secretsmanager:GetSecretValue
    #         Resource: !sub "arn:{{partition}}:secretsmanager:{{region}}:{{own_account}}:secret:NAME-??????"
    #       - Effect: Allow
    #         Action: kms:Decrypt
    #         Resource: !sub "arn:{{partition}}:kms:{{region}}:{{own_account}}:key/KEY-ID"
    trusted_oidc:
      - provider_name: github
        audiences: *audiences
        subjects:
          - "{{by_name}}:pull_request"
          - "{{by_name}}:ref:refs/heads/{{branch}}"
          - "{{by_name}}:ref:refs/heads/gh-readonly-queue/{{branch}}/*"
          - "{{by_id}}:pull_request"
          - "{{by_id}}:ref:refs/heads/{{branch}}"
          - "{{by_id}}:ref:refs/heads/gh-readonly-queue/{{branch}}/*"
  apply:
    name: {{name}}-apply
    aws_managed_policies: [AdministratorAccess] # Narrow this to what your stacks manage.
    trusted_oidc:
      - provider_name: github
        audiences: *audiences
        # Only the platform's workflows, at any release. Before you pin a commit or a branch, add it here and apply.
        claims:
          job_workflow_ref: {{workflow_patterns}}
        refused_claims:
          job_workflow_ref: ["*@*@*"] # A branch whose name imitates a tag.
        subjects:
          - !sub "{{by_name}}:environment:{{cloud}}-{{applier}}"
          - !sub "{{by_id}}:environment:{{cloud}}-{{applier}}"
