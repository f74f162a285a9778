//! Finds each environment's stacks: its folders, and the keys of its `use`.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::loader::{Loader, SETTINGS_STEM};
use super::{Inherited, Repo, StackFiles, misspelt};
use crate::blueprint::{Library, Use, uses};
use crate::layers::{self, Layered, Scope};
use crate::{Diagnostic, yaml_stem};

/// The stacks in `environments/`. Each environment's settings are added to `above`.
pub(super) fn yaml_stacks(
    loader: &Loader,
    clouds: Vec<String>,
    base: Option<&Layered>,
    above: &mut Inherited,
    errors: &mut Vec<Diagnostic>,
) -> Vec<StackFiles> {
    let mut found = Vec::new();
    for cloud in clouds {
        for dir in loader.folders(&cloud, errors) {
            let mut shared = Vec::new();
            let (settings, used) = loader.environment(&dir, base, &mut shared, errors);
            let folders = loader.folders(&dir, &mut shared).into_iter();
            let mut stacks: BTreeMap<_, _> = folders.map(|folder| (folder, None)).collect();
            stacks.extend(
                used.into_iter()
                    .map(|it| (format!("{dir}/{}", it.name.key()), Some(it))),
            );
            if stacks.is_empty() {
                errors.append(&mut shared);
            }
            let name = dir.replacen("environments/", "", 1);
            above
                .layers
                .extend(settings.clone().map(|settings| (name, settings)));
            let inherited = Arc::new((settings, shared));
            found.extend(stacks.into_iter().map(|stack| (stack, inherited.clone())));
        }
    }
    let library = Library::new(loader.tree, loader.platform, loader.repo_name);
    let stacks = found
        .into_par_iter()
        .filter_map(|((dir, usage), inherited)| {
            loader.stack(&dir, usage, &library, (*inherited).clone())
        });
    let mut stacks: Vec<_> = stacks.collect();
    let repo_wide = base.map(|it| it.vars.clone()).unwrap_or_default();
    for group in stacks.chunk_by_mut(|a, b| a.environment == b.environment) {
        if let Some(settings) = above.layers.get(group[0].environment.as_str()) {
            misspelt::check(settings.vars.over(&repo_wide), group);
        }
    }
    misspelt::check(repo_wide.over(&Default::default()), &mut stacks);
    stacks
}

impl Repo {
    /// Whether an environment's `use` could not be read, so that a stack which seems missing may be there.
    pub fn may_lack_stacks(&self) -> bool {
        let mut files = self
            .errors
            .iter()
            .filter_map(|it| it.span.path().rsplit_once('/'));
        files.any(|(folder, file)| {
            folder.starts_with("environments/") && yaml_stem(file) == Some(SETTINGS_STEM)
        })
    }
}

impl Loader<'_> {
    /// An environment's settings over `base`, and the stacks under its `use`.
    ///
    /// Its errors go to `shared`, for its own stacks. One that may hide a stack goes to `everyone`, since that stack
    /// would otherwise read as deleted.
    fn environment(
        &self,
        dir: &str,
        base: Option<&Layered>,
        shared: &mut Vec<Diagnostic>,
        everyone: &mut Vec<Diagnostic>,
    ) -> (Option<Layered>, Vec<Use>) {
        let entries = self.list(dir, shared);
        let Some(path) = self.one_file(dir, &entries, SETTINGS_STEM, shared) else {
            return (base.cloned(), Vec::new());
        };
        let before = shared.len();
        let mut written = layers::parse(self.tree, &path, shared);
        let is_read_whole = shared.is_empty();
        let setting = written.as_mut().and_then(|it| it.take("use"));
        let layer =
            written.and_then(|it| layers::check(it, Scope::Environment, self.repo_name, shared));
        let layer = layer.filter(|_| shared.len() == before);
        if !shared.is_empty() && (setting.is_none() || !is_read_whole) {
            let text = self.tree.text(&path);
            if before > 0 || text.ok().is_none_or(|text| may_have_use(&text)) {
                everyone.extend_from_slice(shared);
            }
        }
        let settings =
            (base.cloned().zip(layer)).and_then(|(base, layer)| layers::lay(base, &layer, shared));
        (
            settings,
            setting.map(|it| uses(it, everyone)).unwrap_or_default(),
        )
    }
}

/// Whether settings that do not load have a word like `use` outside their comments, however it is spelt or laid out.
fn may_have_use(text: &str) -> bool {
    let code = text.lines().filter_map(|line| line.split('#').next());
    let mut words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.any(|word| strsim::osa_distance(&word.to_lowercase(), "use") <= 1)
}
