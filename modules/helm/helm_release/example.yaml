# The provider needs settings: see docs/other-providers.md.
helm_release:
  - name: shop
    namespace_name: shop
    repository: https://charts.example.com
    chart: shop
    chart_version: 1.4.2
    values:
      - !yaml {replicas: 3}
    secret_values:
      payments.key: !secret PAYMENTS_KEY
