google_secret_manager_secret:
  - name: payments-key
    secret_data: !secret PAYMENTS_KEY
    secret_data_version: 1
    iam_members:
      web-reads: {role: roles/secretmanager.secretAccessor, service_account_name: web-server}
