//! Fits a stack that has its own code into the stack graph: its state, accounts, order and root.

use std::collections::{BTreeMap, BTreeSet};

use yiac_config::{Account, Accounts, Backend, Cloud, Diagnostic, Resolved, Runner};

use super::ExistingStack;
use crate::entry::lower::Scope;
use crate::{Origin, Root, Stack};

/// What a stack needs from the outputs of one that has its own code.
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

    pub(crate) fn settle(&self, id: &str, resolved: &mut Resolved) {
        let (kind, mut options) = match self.declared.kind {
            Runner::Terragrunt => ("terragrunt".into(), BTreeMap::new()),
            Runner::Terraform => self
                .backend
                .clone()
                .unwrap_or(("local".into(), BTreeMap::new())),
        };
        options.extend(
            self.declared
                .backend_config
                .iter()
                .map(|(name, value)| (name.clone(), value.as_str().into())),
        );
        resolved.backend = Backend::declared(&kind, options, &self.declared.path, id);
        resolved.production |= self
            .accounts(&resolved.accounts)
            .any(|account| account.production);
    }

    /// Orders `unit` after its Terragrunt dependencies.
    pub(crate) fn link(&self, scope: &Scope, unit: &mut Stack) {
        for dependency in &self.dependencies {
            let Some(&other) = scope.folders.get(dependency.folder.as_str()) else {
                let message = format!(
                    "`{}` is not a stack, so nothing says whether its outputs are mocks",
                    dependency.folder
                );
                unit.errors.extend(
                    dependency
                        .has_read_mocks()
                        .then(|| Diagnostic::new(&dependency.span, message, "add it to `stacks`")),
                );
                continue;
            };
            unit.needs.entry(other).or_insert(dependency.span.clone());
            let has_values = !dependency.is_skipped || dependency.has_read_mocks();
            if has_values && !dependency.reads.is_empty() {
                unit.upstreams.insert(other);
                let wanted = unit.wanted.entry(other).or_default();
                wanted.read.extend(dependency.reads.iter().cloned());
                // No output has an empty name, so a unit that always gets mocks always waits.
                wanted.required.extend(
                    dependency
                        .mocked
                        .iter()
                        .cloned()
                        .chain(dependency.is_skipped.then(String::new)),
                );
            }
        }
    }

    /// It has no `main.tf.json`, so this holds what decides its plan.
    pub(crate) fn root(&self, resolved: &Resolved) -> Root {
        let origin = |(address, span): (&String, &yiac_config::Span)| {
            (
                address.clone(),
                Origin {
                    entry: address.clone(),
                    span: span.clone(),
                    fields: Vec::new(),
                },
            )
        };
        let mut root = Root::default();
        root.json = serde_json::json!({ "stack": self.declared, "files": self.files });
        root.folder = Some(self.declared.path.clone());
        root.origins = self.blocks.iter().map(origin).collect();
        root.secrets = self
            .declared
            .secrets
            .iter()
            .map(|name| (name.clone(), (name.clone(), self.span.clone())))
            .collect();
        root.logins = self
            .accounts(&resolved.accounts)
            .map(|it| (format!("/provider/{}", it.cloud().keys().0), it.clone()))
            .collect();
        root
    }
}
