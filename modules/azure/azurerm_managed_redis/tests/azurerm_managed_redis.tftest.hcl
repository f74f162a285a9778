mock_provider "azurerm" {}

variables {
  name           = "main"
  resource_group = { name = "main", location = "westeurope" }
  sku_name       = "Balanced_B1"
}

run "defaults_are_private" {
  command = plan

  variables {
    persistence = "1h"
    modules     = ["RedisJSON"]
  }

  assert {
    condition     = azurerm_managed_redis.this.public_network_access == "Disabled" && !one(azurerm_managed_redis.this.default_database).access_keys_authentication_enabled
    error_message = "The instance must be closed to the internet and to keys."
  }

  assert {
    condition     = one(azurerm_managed_redis.this.default_database).persistence_redis_database_backup_frequency == "1h"
    error_message = "An hourly write must be a snapshot."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    sku_name = "Premium_P1"
    modules  = ["RediSearch"]
  }

  expect_failures = [var.sku_name, var.modules]
}

run "exists" {
  variables {
    modules = ["RedisJSON", "RedisBloom"]
  }
}

run "the_order_of_modules_is_no_change" {
  command = plan

  variables {
    modules = ["RedisBloom", "RedisJSON"]
  }

  assert {
    condition     = terraform_data.layout.output == terraform_data.layout.input
    error_message = "Another order of `modules` must not replace the instance."
  }
}

run "other_modules_replace_it" {
  variables {
    modules = ["RedisJSON"]
  }

  assert {
    condition     = one(one(azurerm_managed_redis.this.default_database).module).name == "RedisJSON"
    error_message = "The replacement must have the new modules."
  }
}

# This leaves what an import of a different instance does.
run "only_the_layout_changes" {
  plan_options {
    target = [terraform_data.layout]
  }
}

run "never_empties_it_in_an_update" {
  command = plan

  expect_failures = [azurerm_managed_redis.this]
}
