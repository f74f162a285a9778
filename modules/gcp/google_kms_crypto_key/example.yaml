google_kms_crypto_key:
  - name: analytics
    key_ring_name: main
    iam_members:
      bigquery:
        role: roles/cloudkms.cryptoKeyEncrypterDecrypter
        member: serviceAccount:bq-123456789012@bigquery-encryption.iam.gserviceaccount.com
