mock_provider "azuread" {
  mock_resource "azuread_application" {
    defaults = { id = "/applications/11111111-1111-1111-1111-111111111111", client_id = "11111111-1111-1111-1111-111111111111" }
  }
}

variables {
  name = "office"
}

run "defaults_are_closed" {
  command = plan

  variables {
    app_roles       = { "Orders.Refund" = { description = "May refund." } }
    scopes          = { "Orders.Read" = { description = "Reads orders." } }
    api_permissions = { "00000003-0000-0000-c000-000000000000" = { scope_ids = ["e1fe6dd8-ba31-4d61-89e7-88639da4683d"] } }
  }

  assert {
    condition     = azuread_application.this.sign_in_audience == "AzureADMyOrg" && azuread_service_principal.this.app_role_assignment_required
    error_message = "Only those of this tenant who are assigned may get a token."
  }

  assert {
    condition     = one(azuread_application.this.app_role).id == uuidv5("url", "role/Orders.Refund")
    error_message = "A role's ID must never change, since assignments hold it."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    web_redirect_uris     = ["http://office.example.com/"]
    federated_credentials = { any = { subject = "repo:acme/*" } }
  }

  expect_failures = [var.web_redirect_uris, var.federated_credentials]
}
