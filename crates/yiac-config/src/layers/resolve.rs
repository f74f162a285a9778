//! Turns the merged layers into typed settings, and works out what follows from them.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use super::SHAPE;
use super::merge::{Layered, storage};
use super::pins::{Provider, check_engine, check_module, provider};
use super::values::check_values;
use crate::accounts::key_by_name;
use crate::expand::SETTINGS_WITH_VARIABLES;
use crate::{
    Accounts, Backend, CONFIG_FILE, Cloud, Diagnostic, Kind, Node, PackedNode, Settings, Span,
    typed,
};

/// A stack's settings, and what follows from them.
#[derive(Debug)]
pub struct Resolved {
    pub settings: Arc<Settings>,
    pub backend: Backend,
    pub providers: BTreeMap<String, Provider>,
    pub accounts: Accounts,
    pub production: bool,
    pub github_environment: String,
    /// The errors for what breaks the platform's rules. `settings` has been raised to the floors all the same.
    pub breaches: Vec<Diagnostic>,
    written: PackedNode,
}

impl Resolved {
    /// The merged layers, with their positions.
    pub fn written(&self) -> Node {
        self.written.unpack()
    }

    /// Where a setting is written, or else the nearest setting above it.
    pub fn span(&self, path: &[&str]) -> Span {
        let mut node = &self.written();
        let found = path.iter().map_while(|name| {
            node = node.get(name)?;
            Some(node.span.clone())
        });
        found.last().unwrap_or_else(|| Span::file(CONFIG_FILE))
    }
}

/// The settings that a repository's stacks have, each held once. Most stacks have those of their environment.
#[derive(Clone, Default)]
pub(crate) struct KnownSettings(Arc<Mutex<ByText>>);

type ByText = HashMap<Box<[u8]>, Arc<Settings>>;

impl KnownSettings {
    /// `settings` must follow from `written` alone.
    fn share(&self, written: &PackedNode, settings: Settings) -> Arc<Settings> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let shared = known.entry(written.bytes().into());
        shared.or_insert_with(|| Arc::new(settings)).clone()
    }
}

/// The settings as `config.yaml` leaves them, less the maps that a later layer may complete.
pub(crate) fn repo_wide(merged: &Node, errors: &mut Vec<Diagnostic>) -> Option<Settings> {
    let pairs = merged.pairs().iter().filter(|(key, _)| {
        key.key() != "override_versions"
            && !SETTINGS_WITH_VARIABLES.contains(&key.key())
            && !Cloud::ALL.iter().any(|it| it.keys().0 == key.key())
    });
    merged
        .get("modules")
        .into_iter()
        .flat_map(Node::pairs)
        .for_each(|(_, module)| check_module(module, errors));
    if let Some(engine) = merged.get("engine") {
        check_engine(engine, errors);
    }
    typed(
        &Node {
            kind: Kind::Map(pairs.cloned().collect()),
            span: merged.span.clone(),
        },
        &SHAPE,
        errors,
    )
}

/// The accounts alone, which the other settings may read as variables. `None` if they have errors, which [`resolve`] reports.
pub(crate) fn accounts(merged: &Node) -> Option<Accounts> {
    let is_about_accounts = |key: &str| {
        Cloud::ALL
            .iter()
            .any(|it| <[_; 2]>::from(it.keys()).contains(&key))
    };
    let pairs = merged
        .pairs()
        .iter()
        .filter(|(key, _)| is_about_accounts(key.key()));
    let mut written = Node {
        kind: Kind::Map(pairs.cloned().collect()),
        span: merged.span.clone(),
    };
    let mut errors = Vec::new();
    key_by_name(&mut written, &mut errors);
    let declared = typed(&written, &SHAPE, &mut errors)?;
    let accounts = Accounts::new(declared, &written, &Default::default(), &mut errors);
    errors.is_empty().then_some(accounts)
}

/// Checks the merged layers as a whole, and works out a stack's backend, accounts and production status.
///
/// Without `stack_id`, the backend is left for the stack's own code to give.
pub(crate) fn resolve(
    Layered {
        node: mut merged,
        marked,
        known,
        ..
    }: Layered,
    environment: &str,
    stack_id: Option<&str>,
    errors: &mut Vec<Diagnostic>,
) -> Option<Resolved> {
    let before = errors.len();
    let written_providers = merged.take("providers");
    key_by_name(&mut merged, errors);
    let mut settings: Settings = typed(&merged, &SHAPE, errors)?;
    check_values(&merged, errors);
    let providers = written_providers
        .iter()
        .flat_map(Node::pairs)
        .map(|(name, arguments)| {
            (
                name.key().to_owned(),
                provider(name, arguments.clone(), errors),
            )
        });
    let providers = providers.collect();

    let accounts = Accounts::new(
        std::mem::take(&mut settings.accounts),
        &merged,
        &marked,
        errors,
    );
    let (options, written) = (std::mem::take(&mut settings.backend), merged.get("backend"));
    let backend = stack_id.map_or(Ok(Backend::default()), |id| {
        Backend::new(
            options,
            written,
            settings.id.as_deref().unwrap_or(id),
            &accounts,
        )
    });
    let backend = backend.map_err(|error| errors.push(error));

    // A chosen account counts even with no entry in it, since removing the last one destroys something there.
    let is_chosen = |cloud: Cloud| merged.get(cloud.keys().1).is_some();
    let production = settings
        .production
        .unwrap_or_else(|| crate::names::is_production(environment))
        || merged
            .get("backend")
            .is_some_and(|backend| marked.contains(&storage(backend)))
        || accounts
            .0
            .iter()
            .any(|account| account.production && account.is_default && is_chosen(account.cloud()));
    let github_environment = settings
        .github_environment
        .clone()
        .unwrap_or_else(|| environment.replace('/', "-"));
    let backend = backend.ok().filter(|_| errors.len() == before)?;
    let written = PackedNode::new(&merged);
    Some(Resolved {
        settings: known.share(&written, settings),
        backend,
        providers,
        accounts,
        production,
        github_environment,
        breaches: Vec::new(),
        written,
    })
}
