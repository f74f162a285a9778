google_cloud_run_v2_service:
  - name: shop
    location: europe-west1
    image: europe-west1-docker.pkg.dev/acme-main/images/shop:1.4.0
    service_account_name: web-server
    health_check_path: /health
    env: {LOG_LEVEL: info}
    secrets:
      PAYMENTS_KEY: {secret_name: payments-key}
    vpc_access: {subnetwork_name: app}
    invoker_names: {deploy: deploy}
    lifecycle: {ignore_changes: [image]}
