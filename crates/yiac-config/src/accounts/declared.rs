//! The settings that declare accounts, as they are written.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Access, Account, Aws, Azure, Cloud, Gcp, Github};
use crate::{Diagnostic, Kind, Node};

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

impl Declarations {
    pub(super) fn into_accounts(self) -> Vec<Account> {
        [
            accounts(self.aws_accounts, self.default_aws_account, Access::Aws),
            accounts(self.subscriptions, self.default_subscription, Access::Azure),
            accounts(self.gcp_projects, self.default_gcp_project, Access::Gcp),
            accounts(self.github_orgs, self.default_github_org, Access::Github),
        ]
        .concat()
    }
}

/// One cloud's accounts. A cloud's only account is its default.
fn accounts<T>(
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

/// The error for an account's field whose value cannot be right for its cloud.
pub(super) fn malformed(cloud: Cloud, (key, value): &(Node, Node)) -> Option<Diagnostic> {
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
