locals {
  account_tier = coalesce(var.account_tier, var.account_kind == "StorageV2" ? "Standard" : "Premium")
  has_blobs    = var.account_kind != "FileStorage"
  has_shares   = var.account_kind == "FileStorage" || local.account_tier == "Standard"

  private_link = {
    id    = azurerm_storage_account.this.id
    zones = { for service in local.has_blobs ? ["blob", "dfs", "file", "queue", "table"] : ["file"] : service => "privatelink.${service}.core.windows.net" }
  }
}

resource "azurerm_storage_account" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = coalesce(var.location, var.resource_group.location)

  account_tier             = local.account_tier
  account_kind             = var.account_kind
  account_replication_type = var.account_replication_type
  access_tier              = var.access_tier
  is_hns_enabled           = var.is_hns_enabled
  sftp_enabled             = var.sftp_enabled
  local_user_enabled       = var.sftp_enabled

  https_traffic_only_enabled        = true
  min_tls_version                   = "TLS1_2"
  default_to_oauth_authentication   = true
  cross_tenant_replication_enabled  = false
  shared_access_key_enabled         = var.shared_access_key_enabled
  allow_nested_items_to_be_public   = var.allow_nested_items_to_be_public
  infrastructure_encryption_enabled = var.infrastructure_encryption_enabled
  public_network_access_enabled     = var.public_network_access_enabled

  # The provider reads `Allow` with only `AzureServices` bypassing as no rules, and plans to add them for ever.
  # The default `bypass` is wider for that reason.
  network_rules {
    default_action             = var.network_rules.default_action
    ip_rules                   = var.network_rules.ip_rules
    virtual_network_subnet_ids = var.network_rules.virtual_network_subnet_ids
    bypass                     = var.network_rules.bypass
  }

  dynamic "blob_properties" {
    for_each = local.has_blobs ? [var.blob_properties] : []

    content {
      versioning_enabled            = coalesce(blob_properties.value.versioning_enabled, !var.is_hns_enabled)
      change_feed_enabled           = blob_properties.value.change_feed_enabled || blob_properties.value.restore_days != null
      change_feed_retention_in_days = blob_properties.value.change_feed_retention_in_days
      last_access_time_enabled      = blob_properties.value.last_access_time_enabled

      dynamic "delete_retention_policy" {
        for_each = setsubtract([blob_properties.value.delete_retention_days], [0])

        content {
          days = delete_retention_policy.value
        }
      }

      dynamic "container_delete_retention_policy" {
        for_each = setsubtract([blob_properties.value.container_delete_retention_days], [0])

        content {
          days = container_delete_retention_policy.value
        }
      }

      dynamic "restore_policy" {
        for_each = blob_properties.value.restore_days[*]

        content {
          days = restore_policy.value
        }
      }

      dynamic "cors_rule" {
        for_each = blob_properties.value.cors_rule

        content {
          allowed_origins    = cors_rule.value.allowed_origins
          allowed_methods    = cors_rule.value.allowed_methods
          allowed_headers    = cors_rule.value.allowed_headers
          exposed_headers    = cors_rule.value.exposed_headers
          max_age_in_seconds = cors_rule.value.max_age_in_seconds
        }
      }
    }
  }

  dynamic "share_properties" {
    for_each = local.has_shares ? [var.share_retention_days] : []

    content {
      dynamic "retention_policy" {
        for_each = setsubtract([share_properties.value], [0])

        content {
          days = retention_policy.value
        }
      }

      smb {
        versions                        = ["SMB3.0", "SMB3.1.1"]
        authentication_types            = ["Kerberos", "NTLMv2"]
        kerberos_ticket_encryption_type = ["AES-256"]
        channel_encryption_type         = ["AES-128-CCM", "AES-128-GCM", "AES-256-GCM"]
        multichannel_enabled            = var.account_kind == "FileStorage"
      }
    }
  }

  dynamic "azure_files_authentication" {
    for_each = var.azure_files_authentication[*]

    content {
      directory_type                 = azure_files_authentication.value.directory_type
      default_share_level_permission = azure_files_authentication.value.default_share_level_permission
    }
  }

  dynamic "identity" {
    for_each = var.identity[*]

    content {
      type         = coalesce(identity.value.type, length(identity.value.identity_ids) > 0 ? "UserAssigned" : "SystemAssigned")
      identity_ids = identity.value.identity_ids
    }
  }

  dynamic "customer_managed_key" {
    for_each = var.customer_managed_key[*]

    content {
      key_vault_key_id          = customer_managed_key.value.key_vault_key_id
      user_assigned_identity_id = customer_managed_key.value.user_assigned_identity_id
    }
  }

  tags = var.tags
}

resource "azurerm_storage_management_policy" "this" {
  count = length(var.lifecycle_rules) > 0 ? 1 : 0

  storage_account_id = azurerm_storage_account.this.id

  dynamic "rule" {
    for_each = var.lifecycle_rules

    content {
      name    = rule.key
      enabled = true

      filters {
        blob_types   = ["blockBlob"]
        prefix_match = rule.value.prefix_match
      }

      actions {
        dynamic "base_blob" {
          for_each = anytrue([for field, days in rule.value : days != null if !contains(["prefix_match", "delete_versions_after_days"], field)]) ? [rule.value] : []

          content {
            tier_to_cool_after_days_since_modification_greater_than    = base_blob.value.tier_to_cool_after_days
            tier_to_cold_after_days_since_modification_greater_than    = base_blob.value.tier_to_cold_after_days
            tier_to_archive_after_days_since_modification_greater_than = base_blob.value.tier_to_archive_after_days
            delete_after_days_since_modification_greater_than          = base_blob.value.delete_after_days
          }
        }

        dynamic "version" {
          for_each = rule.value.delete_versions_after_days[*]

          content {
            delete_after_days_since_creation = version.value
          }
        }
      }
    }
  }
}

resource "azurerm_monitor_diagnostic_setting" "logs" {
  count = length(var.diagnostics[*]) > 0 ? 1 : 0

  name                       = "log-analytics"
  target_resource_id         = "${azurerm_storage_account.this.id}/${local.has_blobs ? "blobServices" : "fileServices"}/default"
  log_analytics_workspace_id = var.diagnostics.log_analytics_workspace_id

  enabled_log {
    category_group = "allLogs"
  }
}
