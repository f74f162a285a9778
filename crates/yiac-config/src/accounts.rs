//! The places that stacks deploy to: AWS accounts, Azure subscriptions, GCP projects and GitHub organisations.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Kind, Node, Partition, suggest};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cloud {
    Aws,
    Azure,
    Gcp,
    Github,
}

/// The settings that declare accounts.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Declarations {
    /// AWS accounts, by name.
    aws_accounts: BTreeMap<String, Declared<Aws>>,
    /// The account of entries that name none.
    default_aws_account: Option<String>,
    /// Azure subscriptions, by name.
    subscriptions: BTreeMap<String, Declared<Azure>>,
    /// The subscription of entries that name none.
    default_subscription: Option<String>,
    /// Google Cloud projects, by name.
    gcp_projects: BTreeMap<String, Declared<Gcp>>,
    /// The project of entries that name none.
    default_gcp_project: Option<String>,
    /// GitHub organisations, by name.
    github_orgs: BTreeMap<String, Declared<Github>>,
    /// The organisation of entries that name none.
    default_github_org: Option<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
struct Declared<T> {
    /// Its ID in the cloud.
    id: String,
    /// `data_only` allows data sources alone.
    #[serde(default)]
    mode: Mode,
    /// Makes every stack that uses it production.
    #[serde(default)]
    production: bool,
    #[serde(flatten)]
    access: T,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Resource,
    DataOnly,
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Access {
    Aws(Aws),
    Azure(Azure),
    Gcp(Gcp),
    Github(Github),
}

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

/// A stack's accounts.
#[derive(Debug, Default)]
pub struct Accounts(pub Vec<Account>);

impl Cloud {
    pub const ALL: [Self; 4] = [Self::Aws, Self::Azure, Self::Gcp, Self::Github];

    /// The cloud of a provider's or a backend's type.
    pub fn of(kind: &str) -> Option<Self> {
        match kind {
            "aws" | "s3" => Some(Self::Aws),
            "azurerm" | "azuread" | "azapi" => Some(Self::Azure),
            "google" | "google-beta" | "gcs" => Some(Self::Gcp),
            "github" => Some(Self::Github),
            _ => None,
        }
    }

    /// The setting that declares its accounts, and the one that chooses among them.
    pub fn keys(self) -> (&'static str, &'static str) {
        match self {
            Self::Aws => ("aws_accounts", "default_aws_account"),
            Self::Azure => ("subscriptions", "default_subscription"),
            Self::Gcp => ("gcp_projects", "default_gcp_project"),
            Self::Github => ("github_orgs", "default_github_org"),
        }
    }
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

    fn aws(&self) -> Option<&Aws> {
        if let Access::Aws(aws) = &self.access {
            Some(aws)
        } else {
            None
        }
    }

    /// Its identities to plan and to apply, each with its setting's name.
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

impl Accounts {
    /// `marked` holds the IDs that any layer marked as production.
    pub(crate) fn new(
        declared: Declarations,
        merged: &Node,
        marked: &BTreeSet<String>,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        fn each<T>(
            all: BTreeMap<String, Declared<T>>,
            default: Option<String>,
            access: fn(T) -> Access,
        ) -> Vec<Account> {
            let is_alone = all.len() == 1;
            let account = |(name, it): (String, Declared<T>)| Account {
                is_default: is_alone || default.as_ref() == Some(&name),
                is_data_only: it.mode == Mode::DataOnly,
                production: it.production,
                access: access(it.access),
                id: it.id,
                hub: None,
                name,
            };
            all.into_iter().map(account).collect()
        }
        let mut all = each(
            declared.aws_accounts,
            declared.default_aws_account,
            Access::Aws,
        );
        all.extend(each(
            declared.subscriptions,
            declared.default_subscription,
            Access::Azure,
        ));
        all.extend(each(
            declared.gcp_projects,
            declared.default_gcp_project,
            Access::Gcp,
        ));
        all.extend(each(
            declared.github_orgs,
            declared.default_github_org,
            Access::Github,
        ));
        all.iter_mut()
            .for_each(|account| account.production |= marked.contains(&account.id));
        let mut accounts = Self(all);
        accounts.link_hubs(merged, errors);
        for cloud in Cloud::ALL {
            errors.extend(
                merged
                    .get(cloud.keys().1)
                    .and_then(|name| accounts.named(cloud, name).err()),
            );
            let declared = merged.get(cloud.keys().0).into_iter().flat_map(Node::pairs);
            errors.extend(
                declared
                    .flat_map(|(_, account)| account.pairs())
                    .filter_map(|it| malformed(cloud, it)),
            );
        }
        accounts
    }

    fn link_hubs(&mut self, merged: &Node, errors: &mut Vec<Diagnostic>) {
        let via = |account: &Account| {
            merged
                .get(account.cloud().keys().0)?
                .get(&account.name)?
                .get("via")
        };
        for at in 0..self.0.len() {
            let Some(name) = via(&self.0[at]).filter(|name| name.text().is_some()) else {
                continue;
            };
            match self.hub_of(&self.0[at], name).cloned() {
                Ok(hub) => {
                    // A job that goes through the hub can act in the hub too.
                    self.0[at].production |= hub.production;
                    self.0[at].hub = Some(Box::new(hub));
                }
                Err(error) => errors.push(error),
            }
        }
    }

    fn hub_of(&self, account: &Account, via: &Node) -> Result<&Account, Diagnostic> {
        let hub = self.named(Cloud::Aws, via)?;
        let refuse = |message: String, help: &str| Err(Diagnostic::new(&via.span, message, help));
        if hub.aws().is_some_and(|aws| aws.via.is_some()) {
            let help = "name an account that trusts GitHub directly; a chain has one hub";
            return refuse(
                format!("the hub `{}` has a `via` of its own", hub.name),
                help,
            );
        }
        let partition = |account: &Account| account.aws().map(|aws| Partition::of(&aws.region));
        if partition(hub) != partition(account) {
            let help = "name a hub in the same partition; no role can assume one in another";
            return refuse(
                format!(
                    "`{}` and `{}` are in different AWS partitions",
                    account.name, hub.name
                ),
                help,
            );
        }
        if account.identities().iter().all(|(_, role)| role.is_none()) {
            return refuse(
                format!("`{}` has a `via`, but no role", account.name),
                "add `plan_role` and `apply_role`",
            );
        }
        for ((key, own), (_, hubs)) in account.identities().into_iter().zip(hub.identities()) {
            if own.is_some() && hubs.is_none() {
                let help = "add it: plan role assumes plan role, and apply role assumes apply role";
                return refuse(format!("the hub `{}` has no `{key}`", hub.name), help);
            }
        }
        Ok(hub)
    }

    pub fn of(&self, cloud: Cloud) -> impl Iterator<Item = &Account> {
        self.0
            .iter()
            .filter(move |account| account.cloud() == cloud)
    }

    pub fn default_for(&self, cloud: Cloud) -> Option<&Account> {
        self.of(cloud).find(|account| account.is_default)
    }

    pub fn named(&self, cloud: Cloud, name: &Node) -> Result<&Account, Diagnostic> {
        self.of(cloud)
            .find(|account| account.name == name.key())
            .ok_or_else(|| {
                let help = suggest(
                    name.key(),
                    self.of(cloud).map(|account| account.name.as_str()),
                );
                Diagnostic::new(
                    &name.span,
                    format!("`{}` has no `{}`", cloud.keys().0, name.key()),
                    help,
                )
            })
    }
}

fn malformed(cloud: Cloud, (key, value): &(Node, Node)) -> Option<Diagnostic> {
    let text = value.text()?;
    let is_digits = text.bytes().all(|digit| digit.is_ascii_digit());
    let is_guid = text
        .split('-')
        .map(|part| u64::from_str_radix(part, 16).map(|_| part.len()).ok())
        .eq([8, 4, 4, 4, 12].map(Some));
    let wanted = match (cloud, key.key()) {
        (Cloud::Aws, "id") if text.len() != 12 || !is_digits => {
            "twelve digits, leading zeros included"
        }
        (Cloud::Aws, "plan_role" | "apply_role") if text.contains(char::is_whitespace) => {
            "a role's name, or its ARN"
        }
        (Cloud::Azure, name) if name.ends_with("id") && !is_guid => "a GUID",
        (Cloud::Gcp, "workload_identity_provider") if !text.starts_with("projects/") => {
            "projects/NUMBER/locations/global/workloadIdentityPools/POOL/providers/PROVIDER"
        }
        (Cloud::Github, name) if name.ends_with("app_id") && !is_digits => "the App's numeric ID",
        _ => return None,
    };
    Some(Diagnostic::new(
        &value.span,
        format!("this `{}` is malformed", key.key()),
        format!("write {wanted}"),
    ))
}

/// Turns each list of accounts into a map by name. An organisation's `id` is its name, unless it has one.
pub(crate) fn key_by_name(settings: &mut Node, errors: &mut Vec<Diagnostic>) {
    for cloud in Cloud::ALL {
        let Some(declared) = settings.get_mut(cloud.keys().0) else {
            continue;
        };
        if let Kind::List(items) = &mut declared.kind {
            let mut pairs: Vec<(Node, Node)> = Vec::new();
            for mut item in items.drain(..) {
                match item
                    .take("name")
                    .filter(|name| pairs.iter().all(|(other, _)| other.key() != name.key()))
                {
                    Some(name) => pairs.push((name, item)),
                    None => errors.push(Diagnostic::new(
                        &item.span,
                        "this needs a `name` of its own",
                        "add one",
                    )),
                }
            }
            declared.kind = Kind::Map(pairs);
        }
        let (Cloud::Github, Kind::Map(organisations)) = (cloud, &mut declared.kind) else {
            continue;
        };
        for (name, fields) in organisations
            .iter_mut()
            .filter(|(_, fields)| fields.get("id").is_none())
        {
            let id = (
                Node {
                    kind: Kind::Scalar {
                        text: "id".into(),
                        plain: false,
                    },
                    span: name.span.clone(),
                },
                name.clone(),
            );
            fields.kind = Kind::Map(fields.pairs().iter().cloned().chain([id]).collect());
        }
    }
}

/// The IDs of the accounts that these settings mark as production.
pub(crate) fn marked(settings: &Node) -> impl Iterator<Item = String> {
    let declared = Cloud::ALL
        .into_iter()
        .filter_map(|cloud| settings.get(cloud.keys().0));
    let accounts = declared.flat_map(|all| {
        let listed = all
            .items()
            .iter()
            .filter_map(|it| Some((it.get("name")?, it)));
        listed.chain(all.pairs().iter().map(|(name, it)| (name, it)))
    });
    let marked = accounts.filter(|(_, it)| {
        it.get("production")
            .is_some_and(|mark| mark.key().eq_ignore_ascii_case("true"))
    });
    marked.map(|(name, account)| account.get("id").unwrap_or(name).key().to_owned())
}
