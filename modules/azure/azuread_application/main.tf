resource "azuread_application" "this" {
  display_name            = var.name
  description             = var.description
  owners                  = var.owner_ids
  sign_in_audience        = "AzureADMyOrg"
  identifier_uris         = var.identifier_uris
  group_membership_claims = var.group_claims_enabled ? ["SecurityGroup"] : []

  api {
    requested_access_token_version = 2

    dynamic "oauth2_permission_scope" {
      for_each = var.scopes

      content {
        id                         = coalesce(oauth2_permission_scope.value.id, uuidv5("url", "scope/${oauth2_permission_scope.key}"))
        value                      = oauth2_permission_scope.key
        type                       = "Admin"
        admin_consent_display_name = oauth2_permission_scope.key
        admin_consent_description  = oauth2_permission_scope.value.description
      }
    }
  }

  dynamic "app_role" {
    for_each = var.app_roles

    content {
      id                   = coalesce(app_role.value.id, uuidv5("url", "role/${app_role.key}"))
      value                = app_role.key
      display_name         = app_role.key
      description          = app_role.value.description
      allowed_member_types = app_role.value.allowed_member_types
    }
  }

  dynamic "required_resource_access" {
    for_each = var.api_permissions

    content {
      resource_app_id = required_resource_access.key

      dynamic "resource_access" {
        for_each = merge(
          { for id in required_resource_access.value.scope_ids : "Scope/${id}" => { id = id, type = "Scope" } },
          { for id in required_resource_access.value.role_ids : "Role/${id}" => { id = id, type = "Role" } },
        )

        content {
          id   = resource_access.value.id
          type = resource_access.value.type
        }
      }
    }
  }

  web {
    redirect_uris = var.web_redirect_uris

    implicit_grant {
      access_token_issuance_enabled = false
      id_token_issuance_enabled     = var.id_token_issuance_enabled
    }
  }

  single_page_application {
    redirect_uris = var.single_page_redirect_uris
  }
}

resource "azuread_service_principal" "this" {
  client_id                    = azuread_application.this.client_id
  owners                       = var.owner_ids
  app_role_assignment_required = var.assignment_required
}

resource "azuread_application_federated_identity_credential" "this" {
  for_each = var.federated_credentials

  application_id = azuread_application.this.id
  display_name   = each.key

  issuer    = each.value.issuer
  subject   = each.value.subject
  audiences = [each.value.audience]
}
