aws_dynamodb_table:
  - name: carts
    hash_key: id
    key_types: {updated: N}
    global_indexes:
      by-customer: {hash_key: customer, range_key: updated}
    ttl: {attribute: expires}
