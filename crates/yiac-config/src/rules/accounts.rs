//! Which accounts a repository may use, which are production, and the ways in which settings can name one.

use serde_json::Value;

use crate::layers::RepoName;
use crate::{Access, Account, Cloud, Diagnostic, Node, Span};

/// The key under `accounts` for every repository that has none of its own.
const ANY_OTHER: &str = "*";

#[derive(Default)]
pub struct AccountRules {
    /// `None` if this repository may use any account.
    allowed: Option<Allowed>,
    pub production: Vec<String>,
}

struct Allowed {
    ids: Vec<String>,
    /// The repository's key in the rules file.
    span: Span,
}

fn has(ids: &[String], id: &str) -> bool {
    ids.iter().any(|it| it.eq_ignore_ascii_case(id))
}

impl AccountRules {
    /// `written` is the whole rules file, whose shape has been checked.
    pub(super) fn new(
        written: &Node,
        production: Vec<String>,
        repo_name: RepoName,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        let listed = written.get("accounts").map_or(&[][..], Node::pairs);
        let mut seen = Vec::new();
        for (name, _) in listed {
            errors.extend(check_repository(name, &seen));
            seen.push(name.key().to_owned());
        }
        let lists = listed.iter().map(|(_, ids)| ids);
        let ids = lists.chain(written.get("production_accounts"));
        errors.extend(ids.flat_map(Node::items).filter_map(check_id));

        let entry =
            |name: &str| (listed.iter()).find(|(it, _)| it.key().eq_ignore_ascii_case(name));
        let own = (!listed.is_empty()).then(repo_name).flatten();
        let found = own.and_then(|name| entry(&name)).or(entry(ANY_OTHER));
        let allowed = found.map(|(name, ids)| Allowed {
            ids: ids.items().iter().map(|id| id.key().to_owned()).collect(),
            span: name.span.clone(),
        });
        Self {
            allowed,
            production,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.allowed.is_none() && self.production.is_empty()
    }

    pub fn is_production(&self, id: &str) -> bool {
        has(&self.production, id)
    }

    /// Why this repository may not use an account, if it may not.
    pub fn refusal(&self, id: &str) -> Option<String> {
        let Allowed { span, .. } = self.allowed.as_ref().filter(|it| !has(&it.ids, id))?;
        Some(format!(
            "the account `{id}` is not among those that the platform allows this repository, at {span}"
        ))
    }
}

fn check_repository(name: &Node, seen: &[String]) -> Option<Diagnostic> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let is_part = |part: &str| !part.is_empty() && part.chars().all(is_in_name);
    let parts = name.key().split_once('/');
    let is_name = parts.is_some_and(|(owner, rest)| is_part(owner) && is_part(rest));
    let (problem, help) = if has(seen, name.key()) {
        ("is listed twice", "keep one; GitHub ignores letter case")
    } else if !is_name && name.key() != ANY_OTHER {
        let help = "write `owner/name`, or \"*\" for every repository that is not listed";
        ("is not a repository", help)
    } else {
        return None;
    };
    let message = format!("`{}` {problem}", name.key());
    Some(Diagnostic::new(&name.span, message, help))
}

/// An ID that matches nothing would leave a production account unmarked without a word.
fn check_id(id: &Node) -> Option<Diagnostic> {
    let text = id.key();
    let is_short_number = text.len() < 12 && text.chars().all(|c| c.is_ascii_digit());
    let is_plain = text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_.:".contains(c));
    (is_short_number || !is_plain || text.starts_with("arn:")).then(|| {
        Diagnostic::new(
            &id.span,
            format!("`{text}` is not an account's ID"),
            "write an AWS account's twelve digits, a subscription's GUID, a project's ID or an organisation's name",
        )
    })
}

/// The AWS account in an ARN, or the Google Cloud project in a service account's address.
fn owner_of(identity: &str) -> Option<&str> {
    let owner = match identity.strip_prefix("arn:") {
        Some(arn) => arn.split(':').nth(3).filter(|it| it.len() == 12),
        None => (identity.split_once('@')?.1).strip_suffix(".iam.gserviceaccount.com"),
    };
    owner.filter(|it| !it.is_empty())
}

impl Account {
    /// Every account that signing in to this one enters: itself, its hub, and those that its identities belong to.
    pub fn entered(&self) -> Vec<&str> {
        let mut ids = vec![self.id.as_str()];
        if matches!(self.access, Access::Aws(_) | Access::Gcp(_)) {
            let identities = self.identities().into_iter();
            ids.extend(identities.filter_map(|(_, identity)| owner_of(identity?)));
        }
        ids.extend(self.hub.iter().flat_map(|hub| hub.entered()));
        ids
    }
}

/// The accounts that the arguments of a provider, a backend or a resource name, or the variables that stand for such
/// arguments. `argument` is the name that `value` has, and blocks inside it are searched too.
pub fn accounts_in_arguments(cloud: Cloud, argument: &str, value: &Value) -> Vec<String> {
    let text = match value {
        Value::String(text) => text.as_str(),
        Value::Array(items) => {
            let inner = |item| accounts_in_arguments(cloud, argument, item);
            return items.iter().flat_map(inner).collect();
        }
        Value::Object(fields) if argument.is_empty() || argument.starts_with("assume_role") => {
            let inner = |(name, field): (&String, _)| accounts_in_arguments(cloud, name, field);
            return fields.iter().flat_map(inner).collect();
        }
        _ => return Vec::new(),
    };
    let id = match (cloud, argument) {
        (Cloud::Aws, "role_arn" | "arn" | "AWS_ROLE_ARN" | "TG_IAM_ASSUME_ROLE")
        | (Cloud::Gcp, "impersonate_service_account" | "GOOGLE_IMPERSONATE_SERVICE_ACCOUNT") => {
            owner_of(text)
        }
        (Cloud::Azure, "id" | "scope" | "parent_id") => {
            let rest = text.strip_prefix("/subscriptions/");
            rest.and_then(|rest| rest.split('/').next())
        }
        (Cloud::Gcp, "project" | "GOOGLE_PROJECT" | "GOOGLE_CLOUD_PROJECT") => {
            Some(text.trim_start_matches("projects/"))
        }
        (Cloud::Azure, "subscription_id" | "ARM_SUBSCRIPTION_ID")
        | (Cloud::Github, "owner" | "organization" | "GITHUB_OWNER" | "GITHUB_ORGANIZATION") => {
            Some(text)
        }
        _ => None,
    };
    // An expression that only the engine can work out names no account yet.
    let is_id = |id: &&str| !id.is_empty() && !id.contains(['$', '{', '(', ' ']);
    Vec::from_iter(id.filter(is_id).map(str::to_owned))
}
