//! One account, and how a stack signs in to it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Cloud;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Account {
    pub name: String,
    pub id: String,
    pub is_default: bool,
    pub is_data_only: bool,
    pub production: bool,
    pub access: Access,
    /// The account that `via` names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hub: Option<Box<Account>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Access {
    Aws(Aws),
    Azure(Azure),
    Gcp(Gcp),
    Github(Github),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Aws {
    /// The region of its resources.
    pub region: String,
    /// The read-only role that plans.
    pub plan_role: Option<String>,
    /// The role that applies.
    pub apply_role: Option<String>,
    /// The AWS CLI's profile, on a laptop.
    pub profile: Option<String>,
    /// The account whose roles assume this one's, in CI.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Azure {
    /// The Entra tenant.
    pub tenant_id: Option<String>,
    /// The read-only identity that plans.
    pub plan_client_id: Option<String>,
    /// The identity that applies.
    pub apply_client_id: Option<String>,
    /// The object ID of the identity that applies, for code that looks up its caller.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apply_object_id: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gcp {
    /// The default region of its resources.
    pub region: Option<String>,
    /// The provider that trusts GitHub's tokens, as `projects/NUMBER/...`.
    pub workload_identity_provider: Option<String>,
    /// The read-only account that plans.
    pub plan_service_account: Option<String>,
    /// The account that applies.
    pub apply_service_account: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Github {
    /// The read-only App that plans.
    pub plan_app_id: Option<String>,
    /// The App that applies.
    pub apply_app_id: Option<String>,
}

impl Account {
    pub fn cloud(&self) -> Cloud {
        match self.access {
            Access::Aws(_) => Cloud::Aws,
            Access::Azure(_) => Cloud::Azure,
            Access::Gcp(_) => Cloud::Gcp,
            Access::Github(_) => Cloud::Github,
        }
    }

    /// The account that CI signs in to first, and so the one that trusts GitHub: its hub, or else itself.
    pub fn entrance(&self) -> &Self {
        self.hub.as_deref().unwrap_or(self)
    }

    pub(super) fn aws(&self) -> Option<&Aws> {
        if let Access::Aws(aws) = &self.access {
            Some(aws)
        } else {
            None
        }
    }

    /// The account's identities to plan and to apply, each with its setting's name.
    pub fn identities(&self) -> [(&'static str, Option<&str>); 2] {
        let both = match &self.access {
            Access::Aws(it) => [("plan_role", &it.plan_role), ("apply_role", &it.apply_role)],
            Access::Azure(it) => [
                ("plan_client_id", &it.plan_client_id),
                ("apply_client_id", &it.apply_client_id),
            ],
            Access::Gcp(it) => [
                ("plan_service_account", &it.plan_service_account),
                ("apply_service_account", &it.apply_service_account),
            ],
            Access::Github(it) => [
                ("plan_app_id", &it.plan_app_id),
                ("apply_app_id", &it.apply_app_id),
            ],
        };
        both.map(|(key, identity)| (key, identity.as_deref()))
    }

    /// The arguments that tie a provider or a backend of type `kind` to this account.
    pub fn arguments(&self, kind: &str) -> Vec<(&'static str, &str)> {
        let id = Some(&self.id);
        let all = match &self.access {
            Access::Aws(aws) => vec![("region", Some(&aws.region))],
            Access::Azure(it) => {
                vec![
                    ("subscription_id", id.filter(|_| kind != "azuread")),
                    ("tenant_id", it.tenant_id.as_ref()),
                ]
            }
            Access::Gcp(_) if kind == "gcs" => Vec::new(),
            Access::Gcp(gcp) => vec![("project", id), ("region", gcp.region.as_ref())],
            Access::Github(_) => vec![("owner", id)],
        };
        all.into_iter()
            .filter_map(|(name, value)| Some((name, value?.as_str())))
            .collect()
    }
}
