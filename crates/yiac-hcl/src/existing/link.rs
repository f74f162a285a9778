//! What the stack graph needs to know of an existing stack: its state and its accounts.

use std::collections::{BTreeMap, BTreeSet};

use yiac_config::{Account, Accounts, Backend, BackendKind, Cloud, Resolved, Runner};

use super::ExistingStack;

/// What a stack needs from the outputs of an existing stack.
#[derive(Default)]
pub struct Wanted {
    /// An empty name stands for all of them.
    pub read: BTreeSet<String>,
    /// Without these, the reader waits. Each is a name, or a JSON pointer that starts with one.
    pub required: BTreeSet<String>,
}

impl ExistingStack {
    /// Which providers it has is not always known, so it gets each default account. A GitHub App's key may not be at hand.
    pub fn accounts<'a>(&self, all: &'a Accounts) -> impl Iterator<Item = &'a Account> {
        let has_github = self.providers.contains("github");
        all.0
            .iter()
            .filter(move |it| it.is_default && (it.cloud() != Cloud::Github || has_github))
    }

    /// Gives the settings the backend that its own code has, and makes them production if an account is.
    pub fn settle(&self, id: &str, resolved: &mut Resolved) {
        let (kind, mut options) = match self.declared.kind {
            Runner::Terragrunt => (BackendKind::ChosenByTerragrunt, BTreeMap::new()),
            Runner::Terraform => {
                let (name, options) = self
                    .backend
                    .clone()
                    .unwrap_or(("local".into(), BTreeMap::new()));
                (BackendKind::Named(name), options)
            }
        };
        options.extend(
            self.declared
                .backend_config
                .iter()
                .map(|(name, value)| (name.clone(), value.as_str().into())),
        );
        // A unit's state is known only by its ID, so another value of such a variable must count as another state.
        let chosen = self
            .state_variables()
            .filter_map(|name| Some(format!("{name}={}/", self.declared.env.get(name)?)));
        let name = chosen.collect::<String>() + id;
        resolved.backend = Backend::declared(kind, options, &self.declared, &name);
        resolved.production |= self
            .accounts(&resolved.accounts)
            .any(|account| account.production);
    }

    /// Whether Terragrunt finds this unit's state when it reads it with the workspace and variables of `reader`.
    pub fn has_state_for(&self, reader: &Self) -> bool {
        let (own, theirs) = (&self.declared, &reader.declared);
        let agrees = |name: &String| {
            own.env.get(name) == theirs.env.get(name)
                && (theirs.is_given(name) || !own.is_given(name))
        };
        own.other_workspace() == theirs.other_workspace() && self.state_variables().all(agrees)
    }

    /// The same accounts, by the setting that declares each cloud's.
    pub fn accounts_by_cloud<'a>(&self, all: &'a Accounts) -> BTreeMap<&'static str, &'a Account> {
        self.accounts(all)
            .map(|it| (it.cloud().keys().0, it))
            .collect()
    }

    /// The paths of the files that it may read, whether or not they are there.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.keys()
    }
}
