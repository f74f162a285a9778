locals {
  # DynamoDB takes a type for each attribute that is a key, and for no other.
  key_attributes = toset(compact(concat(
    [var.hash_key, var.range_key],
    values(var.global_indexes)[*].hash_key,
    values(var.global_indexes)[*].range_key,
    values(var.local_indexes)[*].range_key,
  )))
}

resource "aws_dynamodb_table" "this" {
  name                        = var.name
  billing_mode                = "PAY_PER_REQUEST"
  table_class                 = var.table_class
  hash_key                    = var.hash_key
  range_key                   = var.range_key
  deletion_protection_enabled = var.deletion_protection
  stream_enabled              = var.stream_view_type != null
  stream_view_type            = var.stream_view_type

  dynamic "attribute" {
    for_each = local.key_attributes

    content {
      name = attribute.key
      type = lookup(var.key_types, attribute.key, "S")
    }
  }

  dynamic "global_secondary_index" {
    for_each = var.global_indexes
    iterator = index

    content {
      name               = index.key
      projection_type    = index.value.attributes == null ? "ALL" : length(index.value.attributes) == 0 ? "KEYS_ONLY" : "INCLUDE"
      non_key_attributes = index.value.attributes

      dynamic "key_schema" {
        for_each = compact([index.value.hash_key, index.value.range_key])

        content {
          attribute_name = key_schema.value
          key_type       = key_schema.key == 0 ? "HASH" : "RANGE"
        }
      }
    }
  }

  dynamic "local_secondary_index" {
    for_each = var.local_indexes
    iterator = index

    content {
      name               = index.key
      range_key          = index.value.range_key
      projection_type    = index.value.attributes == null ? "ALL" : length(index.value.attributes) == 0 ? "KEYS_ONLY" : "INCLUDE"
      non_key_attributes = index.value.attributes
    }
  }

  dynamic "ttl" {
    for_each = var.ttl[*]

    content {
      attribute_name = ttl.value.attribute
      enabled        = ttl.value.enabled
    }
  }

  point_in_time_recovery {
    enabled = var.point_in_time_recovery
  }

  # Off means DynamoDB's own key, not no encryption.
  server_side_encryption {
    enabled     = var.kms_key_arn != null
    kms_key_arn = var.kms_key_arn
  }

  tags = var.tags
}
