google_kms_key_ring:
  - name: main
    location: europe-west1
