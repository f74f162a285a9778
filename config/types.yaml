# What `yiac validate` knows of resource types, beyond their schemas.

# The types whose names the cloud makes unique. A catalog module that is called like a type is checked as that type.
# `scope` is global, account (also a subscription, a project or an organisation), region or resource-group.
# `argument` holds the name, and is `name` unless it is given.
unique_names:
  aws_athena_workgroup: {scope: region}
  aws_cloudwatch_dashboard: {scope: account, argument: dashboard_name}
  aws_cloudwatch_event_bus: {scope: region}
  aws_cloudwatch_log_group: {scope: region}
  aws_cloudwatch_metric_alarm: {scope: region, argument: alarm_name}
  aws_db_instance: {scope: region, argument: identifier, ignore_case: true}
  aws_db_subnet_group: {scope: region, ignore_case: true}
  aws_dynamodb_table: {scope: region}
  aws_ecr_repository: {scope: region}
  aws_ecs_cluster: {scope: region}
  aws_eks_cluster: {scope: region}
  aws_iam_group: {scope: account, ignore_case: true}
  aws_iam_instance_profile: {scope: account, ignore_case: true}
  aws_iam_policy: {scope: account, ignore_case: true}
  aws_iam_role: {scope: account, ignore_case: true}
  aws_iam_user: {scope: account, ignore_case: true}
  aws_kinesis_stream: {scope: region}
  aws_kms_alias: {scope: region}
  aws_lambda_function: {scope: region, argument: function_name}
  aws_lb: {scope: region}
  aws_lb_target_group: {scope: region}
  aws_rds_cluster: {scope: region, argument: cluster_identifier, ignore_case: true}
  aws_s3_bucket: {scope: global, argument: bucket}
  aws_secretsmanager_secret: {scope: region}
  aws_sfn_state_machine: {scope: region}
  aws_sns_topic: {scope: region}
  aws_sqs_queue: {scope: region}
  aws_ssm_parameter: {scope: region}
  azurerm_application_gateway: {scope: resource-group, ignore_case: true}
  azurerm_application_insights: {scope: resource-group, ignore_case: true}
  azurerm_application_security_group: {scope: resource-group, ignore_case: true}
  azurerm_bastion_host: {scope: resource-group, ignore_case: true}
  azurerm_cdn_frontdoor_profile: {scope: resource-group, ignore_case: true}
  azurerm_container_app: {scope: resource-group, ignore_case: true}
  azurerm_container_app_environment: {scope: resource-group, ignore_case: true}
  azurerm_container_registry: {scope: global, ignore_case: true}
  azurerm_cosmosdb_account: {scope: global, ignore_case: true}
  azurerm_dns_zone: {scope: resource-group, ignore_case: true}
  azurerm_eventhub_namespace: {scope: global, ignore_case: true}
  azurerm_firewall: {scope: resource-group, ignore_case: true}
  azurerm_key_vault: {scope: global, ignore_case: true}
  azurerm_kubernetes_cluster: {scope: resource-group, ignore_case: true}
  azurerm_linux_function_app: {scope: resource-group, ignore_case: true}
  azurerm_linux_virtual_machine: {scope: resource-group, ignore_case: true}
  azurerm_linux_web_app: {scope: resource-group, ignore_case: true}
  azurerm_log_analytics_workspace: {scope: resource-group, ignore_case: true}
  azurerm_managed_disk: {scope: resource-group, ignore_case: true}
  azurerm_managed_redis: {scope: resource-group, ignore_case: true}
  azurerm_monitor_action_group: {scope: resource-group, ignore_case: true}
  azurerm_monitor_metric_alert: {scope: resource-group, ignore_case: true}
  azurerm_monitor_scheduled_query_rules_alert_v2: {scope: resource-group, ignore_case: true}
  azurerm_mssql_server: {scope: global, ignore_case: true}
  azurerm_nat_gateway: {scope: resource-group, ignore_case: true}
  azurerm_network_security_group: {scope: resource-group, ignore_case: true}
  azurerm_postgresql_flexible_server: {scope: global, ignore_case: true}
  azurerm_private_dns_zone: {scope: resource-group, ignore_case: true}
  azurerm_private_endpoint: {scope: resource-group, ignore_case: true}
  azurerm_public_ip: {scope: resource-group, ignore_case: true}
  azurerm_resource_group: {scope: account, ignore_case: true}
  azurerm_route_table: {scope: resource-group, ignore_case: true}
  azurerm_service_plan: {scope: resource-group, ignore_case: true}
  azurerm_servicebus_namespace: {scope: global, ignore_case: true}
  azurerm_storage_account: {scope: global}
  azurerm_user_assigned_identity: {scope: resource-group, ignore_case: true}
  azurerm_virtual_network: {scope: resource-group, ignore_case: true}
  azurerm_windows_virtual_machine: {scope: resource-group, ignore_case: true}
  github_membership: {scope: account, argument: username, ignore_case: true}
  github_repository: {scope: account, ignore_case: true}
  github_team: {scope: account, ignore_case: true}
  google_bigquery_dataset: {scope: account, argument: dataset_id}
  google_compute_firewall: {scope: account}
  google_compute_network: {scope: account}
  google_compute_subnetwork: {scope: region}
  google_dns_managed_zone: {scope: account}
  google_iam_workload_identity_pool: {scope: account, argument: workload_identity_pool_id}
  google_project_iam_custom_role: {scope: account, argument: role_id}
  google_pubsub_subscription: {scope: account}
  google_pubsub_topic: {scope: account}
  google_secret_manager_secret: {scope: account, argument: secret_id}
  google_service_account: {scope: account, argument: account_id}
  google_sql_database_instance: {scope: account}
  google_storage_bucket: {scope: global}

# The changes of type that `moved_from` may make: by provider, each type with those whose state it takes over.
# For a provider that is not listed, the engine alone decides.
conversions:
  aws:
    aws_vpc_security_group_egress_rule: [aws_security_group_rule]
    aws_vpc_security_group_ingress_rule: [aws_security_group_rule]
  azurerm: {}
  google: {}
  local: {}
  random: {}
  terraform:
    terraform_data: [null_resource]
