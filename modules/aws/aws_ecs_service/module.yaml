description: >-
  A container service on Fargate, with its task definition, roles, log group and scaling. Its tasks have no public
  address, and a deployment that fails is rolled back.
category: containers
references:
  cluster_name: {module: aws_ecs_cluster, output: arn, input: cluster_arn}
  subnet_names: {module: aws_subnet, output: id, input: subnet_ids}
  security_group_names: {module: aws_security_group, output: id, input: security_group_ids}
  lb_name: {module: aws_lb, output: ip_target_group_arn, input: target_group_arn}
  secret_names: {module: aws_secretsmanager_secret, output: arn, input: secrets}
  secret_kms_key_names: {module: aws_kms_key, output: arn, input: secret_kms_key_arns}
  file_system_name: {module: aws_efs_file_system, output: id, input: file_system_id}
  policy_names: {module: aws_iam_policy, output: arn, input: policy_arns}
imports:
  aws_cloudwatch_log_group.this: ${self.name}
  # A new revision leaves the earlier ones as they are.
  aws_ecs_task_definition.this: create
  aws_appautoscaling_target.this: ecs/service/${basename(main.cluster)}/${main.name}/ecs:service:DesiredCount
  aws_appautoscaling_policy.cpu: ecs/service/${basename(main.cluster)}/${main.name}/ecs:service:DesiredCount/cpu
  aws_iam_role.execution: ${self.name}
  aws_iam_role.task: ${self.name}
  aws_iam_role_policy.secrets: ${self.role}:${self.name}
  aws_iam_role_policy.exec: ${self.role}:${self.name}
  aws_iam_role_policy.task: ${self.role}:${self.name}
  aws_iam_role_policy_attachment.execution: ${self.role}/${self.policy_arn}
  aws_iam_role_policy_attachment.task: ${self.role}/${self.policy_arn}
