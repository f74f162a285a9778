description: A BigQuery dataset that is shared only with the project's owners and those whom you list.
category: database
stateful: true
references:
  service_account_name: {module: google_service_account, output: member, input: member}
  kms_key_name: {module: google_kms_crypto_key, output: id, input: kms_key_id}
