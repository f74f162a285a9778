//! Which stacks a command is about.

use std::path::Path;

use yiac_config::{BLUEPRINTS_FOLDER, in_scope};
use yiac_error::Error;
use yiac_host::Host;
use yiac_pipeline::matching;

use crate::Consumer;

impl Consumer {
    /// The stacks that `selectors` name; with none, those at or below `cwd`. Their YAML is free of errors.
    pub fn select(
        &self,
        selectors: &[String],
        cwd: &Path,
        host: &Host,
    ) -> Result<Vec<usize>, Error> {
        Ok(self.select_with(&[], selectors, cwd, host)?.0)
    }

    /// As `select`, where the `deleted` stacks may be named too. Also gives the places in that list of those that are.
    pub fn select_with(
        &self,
        deleted: &[&str],
        selectors: &[String],
        cwd: &Path,
        host: &Host,
    ) -> Result<(Vec<usize>, Vec<usize>), Error> {
        let present = self.graph.stacks.iter().map(|stack| stack.id.as_str());
        let ids: Vec<_> = present.chain(deleted.iter().copied()).collect();
        let count = self.graph.stacks.len();
        let chosen = self.choose(selectors, cwd, &ids).map(|all| {
            let (present, deleted): (Vec<_>, Vec<_>) = all.into_iter().partition(|&at| at < count);
            (present, deleted.iter().map(|at| at - count).collect())
        });
        let stacks = chosen.as_ref().map_or(&[][..], |(present, _)| present);
        let mut errors = self.graph.mistakes_for(stacks);
        if !errors.is_empty() {
            errors.extend(self.graph.refusals_for(stacks));
            errors.extend(
                self.type_errors(stacks, &crate::store::stored_schemas(self, stacks, host)),
            );
        }
        Error::unless_empty(errors).and(chosen)
    }

    pub fn choose(
        &self,
        selectors: &[String],
        cwd: &Path,
        ids: &[&str],
    ) -> Result<Vec<usize>, Error> {
        if !selectors.is_empty() {
            return matching(selectors, ids);
        }
        let here = cwd
            .strip_prefix(&self.root)
            .unwrap_or(cwd)
            .to_string_lossy();
        let is_here = |&at: &usize| {
            let stack = self.graph.find(ids[at]).map(|at| &self.graph.stacks[at]);
            let blueprint = stack.and_then(|it| it.usage.as_ref());
            let blueprint = blueprint.map(|it| format!("{BLUEPRINTS_FOLDER}/{}", it.blueprint));
            let code = stack.and_then(|it| it.source.existing());
            let folder = code.map_or(format!("environments/{}", ids[at]), |code| {
                code.declared.path.clone()
            });
            let mut folders = std::iter::once(folder).chain(blueprint);
            folders.any(|it| in_scope(&it, &here) || (!it.is_empty() && in_scope(&here, &it)))
        };
        let chosen: Vec<_> = (0..ids.len()).filter(is_here).collect();
        match chosen.is_empty() && !here.is_empty() {
            true => Err(Error::usage(
                "there is no stack below this folder",
                "Name the stacks, or go to the top folder.",
            )),
            false => Ok(chosen),
        }
    }
}
