//! Many repositories keep their own Terraform in a folder called `environments`, with YAML that is not ours beside it.

use std::collections::HashSet;

use super::loader::{Loader, SETTINGS_STEM};
use crate::{Diagnostic, walk, yaml_stem};

const TOP: &str = "environments";
/// How many slashes the path of a YAML stack's file has.
const STACK_FILE_DEPTH: usize = 4;

/// `path`, and each folder above it but the top.
fn upwards(path: &str) -> impl Iterator<Item = &str> {
    let above = path.rmatch_indices('/').map(|(at, _)| &path[..at]);
    [path].into_iter().chain(above)
}

impl Loader<'_> {
    /// The folders in `environments/`, less each that holds `existing` stacks and no YAML of ours.
    pub(super) fn clouds<'e>(
        &self,
        existing: impl Iterator<Item = &'e str>,
        errors: &mut Vec<Diagnostic>,
    ) -> Vec<String> {
        let existing: HashSet<_> = existing.filter(|it| crate::in_scope(it, TOP)).collect();
        let holding: HashSet<_> = existing.iter().flat_map(|it| upwards(it)).collect();
        let mut of_top = Vec::new();
        let mut clouds = self.folders(TOP, &mut of_top);
        of_top.retain(|it| {
            existing.is_empty()
                || yaml_stem(it.span.path()).is_none()
                || self.holds_entries(it.span.path())
        });
        errors.append(&mut of_top);
        // To pass over a YAML stack would be to delete it, so any file that could be one's is ours.
        let may_be_ours = |path: &String| {
            let (Some(stem), Some((dir, _))) = (yaml_stem(path), path.rsplit_once('/')) else {
                return false;
            };
            let (name, depth) = (stem.rsplit('/').next(), path.matches('/').count());
            let is_beside_code =
                holding.contains(dir) || upwards(dir).any(|it| existing.contains(it));
            (depth == STACK_FILE_DEPTH && !is_beside_code)
                || (depth == STACK_FILE_DEPTH - 1 && name == Some(SETTINGS_STEM))
                || name == Some("resources")
                || self.holds_entries(path)
        };
        clouds.retain(|cloud| {
            let files = || walk(self.tree, cloud, &|it| it.name.starts_with('.'));
            !holding.contains(cloud.as_str())
                || files().map_or(true, |it| it.iter().any(may_be_ours))
        });
        clouds
    }
}
