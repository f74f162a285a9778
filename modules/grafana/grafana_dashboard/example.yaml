# The provider needs settings: see docs/other-providers.md.
grafana_dashboard:
  - name: shop-orders
    folder_name: shop
    config_json: !json
      title: Orders
      panels:
        - title: Orders each minute
          type: timeseries
          gridPos: {x: 0, y: 0, w: 24, h: 8}
          targets: [{refId: A, expr: "sum(rate(orders_total[5m])) * 60"}]
