google_bigquery_dataset:
  - name: analytics
    location: europe-west1
    encryption: {kms_key_name: analytics}
    access:
      web-writes: {role: WRITER, service_account_name: web-server}
      analysts-read: {role: READER, member: "group:analysts@example.com"}
