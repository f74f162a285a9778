aws_ecs_cluster:
  - name: main
