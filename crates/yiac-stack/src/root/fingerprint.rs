//! Hashes a stack: whole, to tell whether a change affects it, and in parts, to say in what two platforms differ for it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use yiac_config::{Account, Resolved};
use yiac_types::Fingerprint;

use crate::address::Class;
use crate::address::implied;
use crate::{Code, Facts, Schemas, Stack, StackGraph};

impl Stack {
    /// The module of each of its entries that has one, even if the entry has errors.
    pub fn modules(&self) -> impl Iterator<Item = &str> {
        self.written
            .keys()
            .filter(|key| key.class == Class::Module)
            .map(|key| key.kind.as_str())
    }
}

/// The accounts that a stack signs in to. The keys go into hashes that records hold, so they never change.
fn logins<'a>(code: &'a Code, resolved: &'a Resolved) -> BTreeMap<String, &'a Account> {
    match code {
        Code::Rendered(root) => root
            .logins
            .iter()
            .map(|(pointer, account)| (pointer.clone(), account))
            .collect(),
        Code::Existing(existing) => {
            let accounts = existing.accounts_by_cloud(&resolved.accounts).into_iter();
            accounts
                .map(|(cloud, account)| (format!("/provider/{cloud}"), account))
                .collect()
        }
    }
}

impl StackGraph {
    /// A hash of all that decides what a stack's plan is and how it is judged. `None` if the stack has errors.
    pub fn fingerprint(&self, at: usize) -> Option<Fingerprint> {
        let resolved = self.stacks[at]
            .resolved
            .as_ref()
            .filter(|_| self.stacks[at].errors.is_empty() && self.stacks[at].refusals.is_empty())?;
        let code = self.code(
            at,
            Facts {
                local_base: Path::new(""),
                in_state: &[],
                schemas: &Schemas::default(),
            },
        )?;
        // Schemas follow from the providers' versions, and only they say where these tags go.
        let tags = self.stacks[at]
            .blocks
            .keys()
            .any(|key| key.class == Class::Resource && implied(&key.kind) != "terraform")
            .then_some(&resolved.settings.common_tags);
        let files: BTreeMap<_, _> = code
            .module_files()
            .map(|(path, file)| (path, &file.hash))
            .collect();
        let locks: Vec<_> = code
            .root()
            .into_iter()
            .flat_map(|root| root.providers())
            .map(|(_, locked)| locked.as_ref().map(|it| &it.hashes))
            .collect();
        let kinds: BTreeSet<_> = self.stacks[at].modules().collect();
        let guards = kinds
            .into_iter()
            .filter_map(|kind| self.catalog.get(kind))
            .map(|it| it.guards.keys());
        let guards: Vec<Vec<_>> = guards.map(Iterator::collect).collect();
        let Resolved {
            settings,
            production,
            ..
        } = resolved;
        let judged = (
            &settings.gating,
            &self.policies,
            guards,
            production,
            settings.approval,
        );
        let run = (
            self.engine_of(&self.stacks[at]),
            &self.workflow.iac_shared_module_ref,
            logins(&code, resolved),
            &resolved.github_environment,
        );
        let all = (
            code.to_json(),
            files,
            locks,
            tags,
            judged,
            run,
            self.import_choices(at),
        );
        let mut bytes = serde_json::to_vec(&all).ok()?;
        // Another stack's `moved_from` decides whether this one destroys an object or hands it over.
        for transfer in self.transfers_of(at).filter(|it| it.source == at) {
            let destination = &self.stacks[transfer.destination].id;
            bytes.extend(json!([transfer.from, destination]).to_string().bytes());
        }
        Some(Fingerprint::new(hex::encode(Sha256::digest(bytes))))
    }

    /// `policies` stands for the platform's own. The platform's ref is in no part.
    pub fn parts(
        &self,
        at: usize,
        schemas: &Schemas,
        policies: &Value,
    ) -> Option<BTreeMap<String, String>> {
        let (stack, facts) = (
            &self.stacks[at],
            Facts {
                local_base: Path::new(""),
                in_state: &[],
                schemas,
            },
        );
        let (resolved, code) = (stack.resolved.as_ref()?, self.code(at, facts)?);
        let mut json = code.to_json();
        let gating = &resolved.settings.gating;
        let opa = (gating.opa_enabled && !self.policies.is_empty()).then_some("opa");
        let scanners: Vec<_> = gating
            .scanners()
            .chain(opa)
            .map(|name| self.pins.tools.get(name))
            .collect();
        let providers = [
            json["terraform"]["required_providers"].take(),
            json["provider"].take(),
        ];
        let mut parts = vec![
            ("root".to_owned(), json),
            (
                "providers".to_owned(),
                json!([providers, logins(&code, resolved)]),
            ),
            ("engine".to_owned(), json!(self.engine_of(stack))),
            (
                "gates".to_owned(),
                json!([
                    gating,
                    scanners,
                    resolved.production,
                    resolved.settings.approval
                ]),
            ),
            (
                "policies".to_owned(),
                json!(gating.opa_enabled.then_some(policies)),
            ),
        ];
        for kind in stack.modules().collect::<BTreeSet<_>>() {
            let loaded = self.catalog.get(kind)?;
            let files: BTreeMap<_, _> = loaded
                .module
                .files
                .iter()
                .map(|(path, file)| (path, &file.hash))
                .collect();
            parts.push((
                format!("module {kind}"),
                json!([files, loaded.manifest.stateful]),
            ));
        }
        Some(
            parts
                .into_iter()
                .map(|(name, part)| (name, hex::encode(Sha256::digest(part.to_string()))))
                .collect(),
        )
    }
}
