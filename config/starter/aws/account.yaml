# This environment has an account of its own, so that whoever approves an apply in another cannot reach it.
aws_accounts:
  {{env}}:
    id: 00000000000{{place}}
    region: {{region}}
    plan_role: {{name}}-plan
    apply_role: {{name}}-apply
default_aws_account: {{env}}
backend:
  bucket: &storage <{{env}}-storage>
