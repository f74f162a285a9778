aws_iam_policy:
  - name: read-artifacts
    role_names: [app]
    policy: !json
      Statement:
        - {Effect: Allow, Action: "s3:GetObject", Resource: "arn:aws:s3:::acme-artifacts/*"}
