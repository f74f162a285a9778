description: An ECS cluster for Fargate services, with Container Insights on.
category: containers
imports:
  aws_ecs_cluster_capacity_providers.this: ${main.name}
