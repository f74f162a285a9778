//! Layers settings (platform, `config.yaml`, environment, stack) and works out what follows from them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::de::DeserializeOwned;

use crate::accounts::{self, key_by_name};
use crate::backend::is_plain_path;
use crate::{
    Accounts, Backend, CONFIG_FILE, Cloud, Diagnostic, Kind, NoTags, Node, Pin, Settings, Shape,
    Span, Tree, conform, load_yaml,
};

static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<Settings>);

/// Gives the repository's `owner/name` on GitHub. Called only when a backend depends on it.
pub(crate) type RepoName<'a> = &'a (dyn Fn() -> Option<String> + Sync);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Repo,
    Environment,
    Stack,
}

/// A stack's settings, and what follows from them.
#[derive(Debug)]
pub struct Resolved {
    pub settings: Settings,
    pub backend: Backend,
    pub providers: BTreeMap<String, Provider>,
    pub accounts: Accounts,
    pub production: bool,
    pub github_environment: String,
    /// The merged layers, for positions.
    pub written: Node,
}

/// The layers so far.
#[derive(Clone)]
pub(crate) struct Layered {
    pub node: Node,
    /// The accounts and backends that any layer marked as production, which no later one can undo.
    pub marked: BTreeSet<String>,
}

impl Resolved {
    /// Where a setting is written, or else the nearest setting above it.
    pub fn span(&self, path: &[&str]) -> Span {
        let mut node = &self.written;
        let found = path.iter().map_while(|name| {
            node = node.get(name)?;
            Some(node.span.clone())
        });
        found.last().unwrap_or_else(|| Span::file(CONFIG_FILE))
    }
}

#[derive(Debug)]
pub struct Provider {
    pub span: Span,
    pub pin: Option<Pin>,
    pub arguments: Node,
}

/// Reads one layer and checks it alone. `None` if it has errors.
pub(crate) fn read(
    tree: &dyn Tree,
    path: &str,
    scope: Scope,
    repo_name: RepoName,
    errors: &mut Vec<Diagnostic>,
) -> Option<Node> {
    let before = errors.len();
    let mut documents = load_yaml(tree, path, errors)?.into_iter();
    let layer = documents.next().unwrap_or(Node {
        kind: Kind::Map(Vec::new()),
        span: Span::file(path),
    });
    if let Some(second) = documents.next() {
        errors.push(Diagnostic::new(
            &second.span,
            "a settings file holds one YAML document",
            "remove the `---` above",
        ));
    }
    check(layer, scope, repo_name, errors).filter(|_| errors.len() == before)
}

/// `None` if the layer has errors.
pub(crate) fn check(
    mut layer: Node,
    scope: Scope,
    repo_name: RepoName,
    errors: &mut Vec<Diagnostic>,
) -> Option<Node> {
    let before = errors.len();
    for (key, _) in layer.pairs() {
        let home = match key.key() {
            "workflow" | "engine" | "modules" | "stacks" if scope != Scope::Repo => CONFIG_FILE,
            "id" if scope != Scope::Stack => "a stack's own common_vars.yaml",
            _ => continue,
        };
        errors.push(Diagnostic::new(
            &key.span,
            format!("`{}` cannot be set here", key.key()),
            format!("move it to {home}"),
        ));
    }
    let tracking = layer
        .get("drift")
        .into_iter()
        .flat_map(Node::pairs)
        .filter(|(key, _)| key.key() != "ignore" && scope != Scope::Repo);
    errors.extend(tracking.map(|(key, _)| {
        Diagnostic::new(
            &key.span,
            format!("`drift.{}` cannot be set here", key.key()),
            format!("move it to {CONFIG_FILE}"),
        )
    }));
    if let Err(error) = expand_shorthands(&mut layer, repo_name) {
        errors.push(error);
        layer.take("backend");
    }
    let mut checked = layer.clone();
    key_by_name(&mut checked, errors);
    for (name, arguments) in checked.take("providers").iter().flat_map(Node::pairs) {
        if !matches!(arguments.kind, Kind::Map(_) | Kind::Null) {
            let message = format!("the provider `{}` takes a map of arguments", name.key());
            errors.push(Diagnostic::new(
                &arguments.span,
                message,
                "write `key: value` pairs",
            ));
        }
    }
    conform(
        &checked,
        &SHAPE,
        layer.span.path(),
        &mut NoTags {
            errors,
            whole: false,
        },
    );
    (errors.len() == before).then_some(layer)
}

fn expand_shorthands(layer: &mut Node, repo_name: RepoName) -> Result<(), Diagnostic> {
    if let Some(workflow) = layer.get_mut("workflow")
        && let [only] = workflow.items()
    {
        *workflow = only.clone();
    }
    if let Some(providers) = layer.get_mut("providers") {
        let pairs = providers.items().iter().flat_map(|item| match &item.kind {
            Kind::Map(pairs) => pairs.clone(),
            _ => vec![(
                item.clone(),
                Node {
                    kind: Kind::Null,
                    span: item.span.clone(),
                },
            )],
        });
        providers.kind = Kind::Map(pairs.collect());
    }
    let Some(backend) = layer.get_mut("backend") else {
        return Ok(());
    };
    let repo_of = |item: &Node| item.get("repo").map(|repo| repo.key().to_lowercase());
    let name = backend
        .items()
        .iter()
        .any(|item| repo_of(item).is_some())
        .then(repo_name)
        .flatten();
    let is_ours = |repo: String| {
        name.as_ref().is_some_and(|name| {
            name.to_lowercase() == repo || name.to_lowercase().ends_with(&format!("/{repo}"))
        })
    };
    let mut matches: Vec<_> = backend
        .items()
        .iter()
        .filter(|item| repo_of(item).is_some_and(is_ours))
        .collect();
    if matches.is_empty()
        && (name.is_some() || backend.items().iter().all(|item| repo_of(item).is_none()))
    {
        matches = backend
            .items()
            .iter()
            .filter(|item| repo_of(item).is_none())
            .collect();
    }
    let (message, help) = match (&matches[..], name) {
        ([chosen], _) => {
            *backend = (*chosen).clone();
            return Ok(());
        }
        ([], Some(name)) => (
            format!("no backend has `repo: {name}`"),
            "add one for this repository",
        ),
        ([], None) => (
            "backends are chosen by `repo`, but this repository's name is unknown".to_owned(),
            "add the GitHub remote as `origin`, or set GITHUB_REPOSITORY=owner/name",
        ),
        _ => (
            "several backends match this repository".to_owned(),
            "give each its own `repo`",
        ),
    };
    Err(Diagnostic::new(&backend.span, message, help))
}

/// Maps merge, lists replace, and an empty value changes nothing.
pub(crate) fn overlay(
    Layered {
        node: mut base,
        mut marked,
    }: Layered,
    layer: &Node,
) -> Layered {
    let kind = |node: &Node| node.get("backend")?.get("type")?.text().map(str::to_owned);
    if let (Some(old), Some(new)) = (kind(&base), kind(layer))
        && old != new
        && let Some(Node {
            kind: Kind::Map(inherited),
            ..
        }) = base.get_mut("backend")
    {
        inherited.retain(|(key, _)| key.key() == "key");
    }
    merge(&mut base, layer);
    marked.extend(accounts::marked(&base));
    let is_marked = |backend: &&Node| {
        backend
            .get("production")
            .is_some_and(|it| !it.key().eq_ignore_ascii_case("false"))
    };
    marked.extend(base.get("backend").filter(is_marked).map(storage));
    Layered { node: base, marked }
}

/// Tells one backend's storage from another's.
fn storage(backend: &Node) -> String {
    ["type", "bucket", "storage_account_name", "container_name"]
        .map(|key| backend.get(key).map_or("", Node::key))
        .join("/")
}

fn merge(base: &mut Node, layer: &Node) {
    match (&mut base.kind, &layer.kind) {
        (_, Kind::Null) => {}
        (Kind::Map(below), Kind::Map(above)) => {
            base.span = layer.span.clone();
            let places: BTreeMap<_, _> = below
                .iter()
                .map(|(name, _)| name.key().to_owned())
                .zip(0_usize..)
                .collect();
            for (key, value) in above {
                match places.get(key.key()) {
                    Some(&at) => merge(&mut below[at].1, value),
                    None => below.push((key.clone(), value.clone())),
                }
            }
        }
        _ => *base = layer.clone(),
    }
}

/// Checks `node` against `shape` and reads it as a `T`.
pub fn typed<T: DeserializeOwned>(
    node: &Node,
    shape: &Shape,
    whole: bool,
    errors: &mut Vec<Diagnostic>,
) -> Option<T> {
    let before = errors.len();
    let data = conform(node, shape, node.span.path(), &mut NoTags { errors, whole });
    let read = (errors.len() == before).then(|| serde_json::from_value(data.to_json()))?;
    read.map_err(|error| {
        errors.push(Diagnostic::new(
            &node.span,
            error.to_string(),
            "correct the value",
        ))
    })
    .ok()
}

/// The settings as `config.yaml` leaves them, less the maps that a later layer may complete.
pub(crate) fn repo_wide(merged: &Node, errors: &mut Vec<Diagnostic>) -> Option<Settings> {
    let pairs = merged.pairs().iter().filter(|(key, _)| {
        !["override_versions", "providers"].contains(&key.key())
            && !Cloud::ALL.iter().any(|it| it.keys().0 == key.key())
    });
    merged
        .get("modules")
        .into_iter()
        .flat_map(Node::pairs)
        .for_each(|(_, module)| check_module(module, errors));
    if let Some(version) = merged
        .get("engine")
        .and_then(|engine| engine.get("version"))
    {
        check_version(version, errors);
        check_engine_age(
            merged.get("engine").and_then(|engine| engine.get("name")),
            version,
            errors,
        );
    }
    typed(
        &Node {
            kind: Kind::Map(pairs.cloned().collect()),
            span: merged.span.clone(),
        },
        &SHAPE,
        true,
        errors,
    )
}

/// Without `stack_id`, the backend is left for the stack's own code to give.
pub(crate) fn resolve(
    Layered {
        node: mut merged,
        marked,
    }: Layered,
    environment: &str,
    stack_id: Option<&str>,
    errors: &mut Vec<Diagnostic>,
) -> Option<Resolved> {
    let before = errors.len();
    let written_providers = merged.take("providers");
    key_by_name(&mut merged, errors);
    let mut settings: Settings = typed(&merged, &SHAPE, true, errors)?;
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
    Some(Resolved {
        settings,
        backend,
        providers,
        accounts,
        production,
        github_environment,
        written: merged,
    })
}

fn provider(name: &Node, mut arguments: Node, errors: &mut Vec<Diagnostic>) -> Provider {
    let pin = match (arguments.take("source"), arguments.take("version")) {
        (None, None) => None,
        (Some(source), Some(version)) => {
            check_version(&version, errors);
            if !is_plain_path(source.key()) || !(2..=3).contains(&source.key().split('/').count()) {
                errors.push(Diagnostic::new(
                    &source.span,
                    "this is not a provider source",
                    "write `namespace/name`",
                ));
            }
            Some(Pin {
                source: source.key().to_lowercase(),
                version: version.key().to_owned(),
            })
        }
        (Some(half), None) | (None, Some(half)) => {
            let help =
                "give both; to change a version that the platform pins, use `override_versions`";
            errors.push(Diagnostic::new(
                &half.span,
                "a provider's `source` and `version` go together",
                help,
            ));
            None
        }
    };
    Provider {
        span: name.span.clone(),
        pin,
        arguments,
    }
}

fn check_version(version: &Node, errors: &mut Vec<Diagnostic>) {
    let (numbers, suffix) = version.key().split_once('-').unwrap_or((version.key(), ""));
    let exact = numbers
        .split('.')
        .map(|part| part.parse::<u32>().is_ok())
        .eq([true; 3]);
    if !exact
        || !suffix
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '.' || c == '-')
    {
        let help = "write one version such as 1.2.3, so that plan and apply run the same code";
        errors.push(Diagnostic::new(
            &version.span,
            "this is not an exact version",
            help,
        ));
    }
}

/// Older releases lack `import` and `check` blocks, and parts of the plan JSON.
fn check_engine_age(name: Option<&Node>, version: &Node, errors: &mut Vec<Diagnostic>) {
    let (name, oldest) = if name.is_some_and(|it| it.key() == "terraform") {
        ("Terraform", 5)
    } else {
        ("OpenTofu", 6)
    };
    let numbers: Vec<u32> = version
        .key()
        .split('.')
        .map_while(|part| part.parse().ok())
        .take(2)
        .collect();
    if numbers.len() == 2 && numbers[..] < [1, oldest][..] {
        let message = format!("{name} {} is too old", version.key());
        errors.push(Diagnostic::new(
            &version.span,
            message,
            format!("use {name} 1.{oldest} or newer"),
        ));
    }
}

fn check_module(module: &Node, errors: &mut Vec<Diagnostic>) {
    let Some((source, version)) = module.get("source").zip(module.get("version")) else {
        return;
    };
    let pin = Pin {
        source: source.key().into(),
        version: version.key().into(),
    };
    let is_tag = pin.version.contains('.')
        && pin
            .version
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
    if pin.source.starts_with(['.', '/'])
        || pin.source.contains("ref=")
        || !is_plain_path(&pin.source.replace(['/', '.'], "_"))
    {
        let help = "write a registry address or a git URL, with the ref in `version`; a module of your own goes in modules/";
        errors.push(Diagnostic::new(
            &source.span,
            "this is not a module source",
            help,
        ));
    } else if !pin.is_git() {
        check_version(version, errors);
    } else if !crate::is_commit(&pin.version) && !is_tag {
        errors.push(Diagnostic::new(
            &version.span,
            "this does not pin the module",
            "write a tag such as v1.2.0, or a whole commit",
        ));
    }
}

/// The rules that a type cannot state.
fn check_values(merged: &Node, errors: &mut Vec<Diagnostic>) {
    let values = |key: &str| {
        merged
            .get(key)
            .into_iter()
            .flat_map(Node::pairs)
            .map(|(_, value)| value)
    };
    let ignored = merged.get("drift").and_then(|drift| drift.get("ignore"));
    let volatile = merged.get("volatile");
    let exceptions = || {
        merged
            .get("waivers")
            .into_iter()
            .chain(ignored)
            .chain(volatile)
            .flat_map(Node::items)
    };
    values("override_versions")
        .filter_map(|it| it.get("version"))
        .for_each(|it| check_version(it, errors));
    let mut reject = |node: &Node, message: &str, help: &str| {
        errors.push(Diagnostic::new(&node.span, message, help))
    };
    for date in exceptions().filter_map(|waiver| waiver.get("expires")) {
        if date.key().parse::<jiff::civil::Date>().is_err() {
            reject(date, "`expires` is not a date", "write it as YYYY-MM-DD");
        }
    }
    for (name, value) in exceptions()
        .flat_map(Node::pairs)
        .filter(|(_, value)| value.text().is_some_and(|it| it.trim().is_empty()))
    {
        reject(
            value,
            &format!("this `{}` is empty", name.key()),
            "it is required",
        );
    }
    for paths in volatile
        .into_iter()
        .flat_map(Node::items)
        .filter_map(|it| it.get("attributes"))
    {
        if paths.items().is_empty() {
            reject(
                paths,
                "this `volatile` item names no attribute",
                "list the paths whose values differ",
            );
        }
        for path in paths.items() {
            if path.key() == "id" {
                reject(
                    path,
                    "an approval always covers which object changes",
                    "remove `id`",
                );
            } else if path.key().ends_with('*')
                || path.key().contains("[*]")
                || path.key().contains(".*.")
            {
                reject(
                    path,
                    "`volatile` takes exact paths",
                    "write each path as the plan shows it",
                );
            }
        }
    }
    if let Some(id) = merged.get("id").filter(|id| !is_plain_path(id.key())) {
        reject(
            id,
            "`id` is not a stack ID",
            "write the ID that the stack had before it moved, such as aws/dev/network",
        );
    }
    if let Some(name) = merged
        .get("github_environment")
        .filter(|name| name.key().trim().is_empty())
    {
        reject(
            name,
            "`github_environment` is empty",
            "name a GitHub environment, or remove the key",
        );
    }
}
