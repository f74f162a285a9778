# What `yiac import --from-state` knows of import IDs. Any other type is imported by the `id` in its state.

# `self` is the object as its state has it.
formats:
  aws_api_gateway_deployment: ${self.rest_api_id}/${self.id}
  aws_api_gateway_integration: ${self.rest_api_id}/${self.resource_id}/${self.http_method}
  aws_api_gateway_method: ${self.rest_api_id}/${self.resource_id}/${self.http_method}
  aws_api_gateway_resource: ${self.rest_api_id}/${self.id}
  aws_api_gateway_stage: ${self.rest_api_id}/${self.stage_name}
  aws_apigatewayv2_integration: ${self.api_id}/${self.id}
  aws_apigatewayv2_route: ${self.api_id}/${self.id}
  aws_apigatewayv2_stage: ${self.api_id}/${self.name}
  aws_appautoscaling_policy: ${self.service_namespace}/${self.resource_id}/${self.scalable_dimension}/${self.name}
  aws_appautoscaling_target: ${self.service_namespace}/${self.resource_id}/${self.scalable_dimension}
  aws_autoscaling_policy: ${self.autoscaling_group_name}/${self.name}
  aws_cloudwatch_event_target: ${self.event_bus_name}/${self.rule}/${self.target_id}
  aws_cloudwatch_log_metric_filter: ${self.log_group_name}:${self.name}
  aws_cloudwatch_log_stream: ${self.log_group_name}:${self.name}
  aws_cloudwatch_log_subscription_filter: ${self.log_group_name}|${self.name}
  aws_db_instance: ${self.identifier}
  aws_ecs_cluster: ${self.name}
  aws_ecs_service: ${basename(self.cluster)}/${self.name}
  aws_ecs_task_definition: ${self.arn}
  aws_iam_group_policy_attachment: ${self.group}/${self.policy_arn}
  aws_iam_role_policy_attachment: ${self.role}/${self.policy_arn}
  aws_iam_user_group_membership: ${self.user}/${join("/", self.groups)}
  aws_iam_user_policy_attachment: ${self.user}/${self.policy_arn}
  aws_kinesis_stream: ${self.name}
  aws_lambda_alias: ${self.function_name}/${self.name}
  aws_lambda_permission: ${self.function_name}/${self.statement_id}
  aws_network_acl_rule: ${self.network_acl_id}:${self.rule_number}:${self.protocol}:${self.egress}
  aws_route: ${self.route_table_id}_${coalesce(self.destination_cidr_block, self.destination_ipv6_cidr_block, self.destination_prefix_list_id)}
  aws_route_table_association: ${coalesce(self.subnet_id, self.gateway_id)}/${self.route_table_id}
  aws_default_route_table: ${self.vpc_id}
  aws_security_group_rule: >-
    ${self.security_group_id}_${self.type}_${self.protocol == "-1" ? "all" : self.protocol}_${self.from_port}_${self.to_port}_${join("_",
    compact(concat(self.cidr_blocks, self.ipv6_cidr_blocks, self.prefix_list_ids, [self.self ? "self" : self.source_security_group_id])))}
  aws_volume_attachment: ${self.device_name}:${self.volume_id}:${self.instance_id}
  aws_vpc_dhcp_options_association: ${self.vpc_id}
  google_project_iam_member: ${self.project} ${self.role} ${self.member}
  google_service_account_iam_member: ${self.service_account_id} ${self.role} ${self.member}
  google_storage_bucket_iam_member: ${self.bucket} ${self.role} ${self.member}

# The providers whose objects exist nowhere but in a state.
only_in_state: [archive, local, "null", random, terraform, time, tls]
