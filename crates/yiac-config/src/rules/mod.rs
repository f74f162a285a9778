//! The platform's `config/rules.yaml`: what no consumer can loosen.

mod accounts;
mod floor;
mod policy_data;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use accounts::{AccountRules, accounts_in_arguments};
use floor::{Floor, WrittenFloor};
pub use policy_data::{is_narrower, only_restricts};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::layers::{self, RepoName};
use crate::repo::Loader;
use crate::{Diagnostic, Node, PLATFORM_FOLDER, Resolved, Shape, Tree, WithPlatform, typed};

/// The folder of the platform team's own Rego, in the platform.
pub const PLATFORM_POLICIES: &str = "config/policies";

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct RulesFile {
    floors: Floors,
    accounts: BTreeMap<String, Vec<String>>,
    production_accounts: Vec<String>,
    waiver_approvers: Vec<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Floors {
    all: Option<WrittenFloor>,
    production: Option<WrittenFloor>,
}

/// The platform's rules, as they bear on one repository.
#[derive(Default)]
pub struct PlatformRules {
    all: Option<Floor>,
    production: Option<Floor>,
    pub accounts: AccountRules,
    /// GitHub logins. With none, loosening a gate takes no special approval.
    pub waiver_approvers: Vec<String>,
}

impl PlatformRules {
    /// A platform's checkout may be from before the file existed, and then has no rules.
    pub(crate) fn load(
        platform: &dyn Tree,
        repo_name: RepoName,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        // Read as a consumer sees the platform, so that messages say whose file it is.
        let tree = WithPlatform {
            consumer: platform,
            platform,
        };
        let loader = Loader {
            tree: &tree,
            platform,
            repo_name,
        };
        let folder = format!("{PLATFORM_FOLDER}config");
        let entries = loader.list(&folder, errors);
        let path = loader.one_file(&folder, &entries, "rules", errors);
        path.and_then(|path| layers::parse(&tree, &path, errors))
            .and_then(|written| Self::read(&written, repo_name, errors))
            .unwrap_or_default()
    }

    fn read(written: &Node, repo_name: RepoName, errors: &mut Vec<Diagnostic>) -> Option<Self> {
        let file: RulesFile = typed(written, &Shape::of::<RulesFile>(), errors)?;
        let node_of = |name: &str| written.get("floors")?.get(name);
        let all = (file.floors.all.zip(node_of("all")))
            .map(|(floor, node)| Floor::new(floor, node, None, errors));
        let production = (file.floors.production.zip(node_of("production")))
            .map(|(floor, node)| Floor::new(floor, node, all.as_ref(), errors));
        let logins = written.get("waiver_approvers").into_iter();
        errors.extend(logins.flat_map(Node::items).filter_map(check_login));
        Some(Self {
            all,
            production,
            accounts: AccountRules::new(written, file.production_accounts, repo_name, errors),
            waiver_approvers: file.waiver_approvers,
        })
    }

    /// Raises a stack's settings to the floors, and adds a breach for each one that the consumer wrote below them.
    /// Whether the stack is production must be settled by now.
    pub fn raise(&self, resolved: &mut Resolved) {
        let production = self.production.as_ref().filter(|_| resolved.production);
        // The stricter floor goes first, so that it is the one which gives defaults, and which an error names.
        for floor in production.into_iter().chain(&self.all) {
            let written = resolved.written();
            let settings = Arc::make_mut(&mut resolved.settings);
            let breaches = floor.raise(settings, resolved.production, &written);
            resolved.breaches.extend(breaches);
        }
    }
}

fn check_login(login: &Node) -> Option<Diagnostic> {
    let is_in_login = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    let is_login = !login.key().is_empty() && login.key().chars().all(is_in_login);
    (!is_login).then(|| {
        Diagnostic::new(
            &login.span,
            format!("`{}` is not a person's GitHub login", login.key()),
            "list each person without an `@`; teams and bots are not supported",
        )
    })
}
