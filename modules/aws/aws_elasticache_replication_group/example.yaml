aws_elasticache_replication_group:
  - name: sessions
    engine_version: "8.1"
    parameters: {maxmemory-policy: allkeys-lru}
    subnet_names: [app, app-b]
    security_group_names: [cache]
aws_security_group:
  - name: cache
    vpc_name: main
    ingress:
      valkey: {port: 6379, security_group_name: web}
