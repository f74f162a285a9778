description: Scheduled backups of the resources that have a tag or are listed, with their vault and their role.
category: storage
planned_only: moto has no backup selections.
references:
  kms_key_name: {module: aws_kms_key, output: arn, input: kms_key_arn}
imports:
  aws_backup_vault.this: ${self.name}
  aws_backup_selection.this: manual
  # Other plans may share the role that this one has now, so it gets one of its own.
  aws_iam_role.this: create
  aws_iam_role_policy_attachment.this: create
