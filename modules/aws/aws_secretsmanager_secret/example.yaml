aws_secretsmanager_secret:
  - name: payments-key
    value: !secret PAYMENTS_KEY
    value_version: 1
    reader_names: [app]
  - name: session-key
    generate: {length: 64}
    value_version: 1
