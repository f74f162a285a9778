//! Loads one stack of an environment: from its folder, from a blueprint, or from both.

use yiac_types::{EnvironmentId, StackId};

use super::StackFiles;
use super::loader::{Loader, SETTINGS_STEM};
use crate::blueprint::{ADDED_LISTS, Library, Use, Used, append, check_redefinitions, take_at};
use crate::expand::{Builtins, Expander, Expansion, SETTINGS_WITH_VARIABLES, retrace};
use crate::layers::{self, Layered, Scope};
use crate::names::bad_name;
use crate::{Diagnostic, Node, PackedNode, Span, load_yaml, yaml_stem};

/// Settings that wait to be expanded and added to the rest, each with its path.
type Pending = Vec<(&'static [&'static str], Node)>;

impl Loader<'_> {
    /// Loads the stack in `dir` over its environment's settings and errors. `None` if there is no such stack.
    pub(super) fn stack(
        &self,
        dir: &str,
        usage: Option<Use>,
        library: &Library,
        (base, mut errors): (Option<Layered>, Vec<Diagnostic>),
    ) -> Option<StackFiles> {
        let id = StackId::new(dir.strip_prefix("environments/")?);
        let (environment, name) = id.rsplit_once('/')?;
        let inherited = errors.len();
        let entries = self.list(dir, &mut errors);
        let files = entries.iter().filter(|entry| !entry.is_dir);
        let files: Vec<_> = files
            .filter_map(|it| Some((yaml_stem(&it.name)?, &it.name)))
            .collect();
        self.refuse_nested_entries(dir, &entries, &mut errors);
        if usage.is_none() && files.is_empty() && errors.len() == inherited {
            return None;
        }
        let named_at = usage
            .as_ref()
            .map_or_else(|| Span::file(dir), |it| it.name.span.clone());
        errors.extend(bad_name(&id, &named_at));

        let used = usage.map(|it| it.bind(&id, library, &mut errors));
        let lacks_blueprint = matches!(used, Some(None));
        let used = used.flatten();
        let own = self.layer(dir, &entries, Scope::Stack, &mut errors);
        let mut added = Pending::new();
        let mut merged = (base.zip(own).filter(|_| !lacks_blueprint))
            .and_then(|(base, own)| lay_both(base, &own, used.as_ref(), &mut added, &mut errors));

        let loaded: Vec<_> = (files.iter().filter(|(stem, _)| *stem != SETTINGS_STEM))
            .map(|(_, file)| load_yaml(self.tree, &format!("{dir}/{file}"), &mut errors))
            .collect();
        let is_parsed = !lacks_blueprint && loaded.iter().all(Option::is_some);
        let blueprints = used.iter().flat_map(|it| &it.blueprint.documents).cloned();
        let mut documents: Vec<_> = blueprints
            .chain(loaded.into_iter().flatten().flatten())
            .collect();

        let pending = merged
            .iter_mut()
            .flat_map(|it| take_expandable(&mut it.node));
        let pending: Pending = pending.chain(added).collect();
        let builtins = Builtins::new(environment, Some(name), merged.as_ref().map(|it| &it.node));
        let vars = merged.as_ref().map(|it| &it.vars);
        let expander = Expander::new(vars, builtins, used.as_ref(), &mut errors);
        let (settings, is_expanded, expansion) = expand(expander, pending, &mut documents);

        let resolved = merged.zip(settings).and_then(|(mut merged, settings)| {
            for (path, value) in settings {
                append(&mut merged.node, path, value);
            }
            layers::resolve(merged, environment, Some(&id), &mut errors)
        });
        Some(StackFiles {
            environment: EnvironmentId::new(environment),
            id,
            existing: None,
            resolved,
            documents: documents.iter().map(PackedNode::new).collect(),
            expansion,
            is_complete: is_parsed && is_expanded,
            errors,
        })
    }
}

/// Lays the folder's settings and the blueprint's over `base`, except for the blueprint's lists, which go to `added`.
fn lay_both(
    base: Layered,
    own: &Node,
    used: Option<&Used>,
    added: &mut Pending,
    errors: &mut Vec<Diagnostic>,
) -> Option<Layered> {
    let merged = layers::lay(base, own, errors)?;
    let Some((used, mut layer)) = used.and_then(|it| Some((it, it.blueprint.settings.clone()?)))
    else {
        return Some(merged);
    };
    retrace(&mut layer, &used.trail);
    added.extend(
        ADDED_LISTS
            .into_iter()
            .filter_map(|path| Some((path, take_at(&mut layer, path)?))),
    );
    check_redefinitions(own, &layer, errors);
    Some(layers::overlay(merged, &layer))
}

fn take_expandable(settings: &mut Node) -> Pending {
    let paths = SETTINGS_WITH_VARIABLES.iter().map(std::slice::from_ref);
    paths
        .filter_map(|path| Some((path, take_at(settings, path)?)))
        .collect()
}

/// The settings unless one has errors, whether every entry could be expanded, and what expansion learnt.
fn expand(
    mut expander: Expander,
    settings: Pending,
    documents: &mut [Node],
) -> (Option<Pending>, bool, Expansion) {
    let settings: Vec<_> = (settings.into_iter())
        .map(|(path, value)| Some((path, expander.setting(value)?)))
        .collect();
    let mut is_expanded = true;
    for document in documents {
        is_expanded &= expander.document(document).is_some();
    }
    (
        settings.into_iter().collect(),
        is_expanded,
        expander.finish(),
    )
}

/// Expands the settings of a stack that has its own code. It takes no tags and no providers from them.
pub(super) fn expand_for_existing(
    merged: &mut Layered,
    environment: &str,
    errors: &mut Vec<Diagnostic>,
) {
    for (path, value) in take_expandable(&mut merged.node) {
        let mut found = Vec::new();
        let builtins = Builtins::new(environment, None, Some(&merged.node));
        let value = Expander::new(Some(&merged.vars), builtins, None, &mut found).setting(value);
        match value {
            Some(value) => append(&mut merged.node, path, value),
            None if matches!(path, ["common_tags" | "providers"]) => {}
            None => errors.append(&mut found),
        }
    }
}
