google_container_cluster:
  - name: main
    location: europe-west1
    network_name: main
    subnetwork_name: app
    authorized_networks:
      runners: 10.0.2.0/24
