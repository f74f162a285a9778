google_service_networking_connection:
  - name: main
    network_name: main
    ranges:
      main-services: 10.0.32.0/20
