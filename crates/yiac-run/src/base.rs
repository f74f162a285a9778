//! The commit that `plan --base` compares with, and the stacks that have been deleted since.

use std::path::Path;

use yiac_error::Error;
use yiac_exec::{PlanMode, Target};
use yiac_host::Host;
use yiac_pipeline::AffectedStack;
use yiac_repo::Consumer;

use crate::request::commit;

pub struct Base {
    pub(crate) consumer: Consumer,
    deleted: Vec<AffectedStack>,
}

impl Base {
    /// Loads the merge base of `reference` and HEAD.
    pub fn load(head: &Consumer, host: &Host, reference: &str) -> Result<Self, Error> {
        let unrelated = || Error::usage(format!("HEAD shares no history with `{reference}`"), "");
        let commit = head.git(host).merge_base(&commit(head, host, reference)?)?;
        let commit = commit.ok_or_else(unrelated)?;
        let consumer = head.at_commit(&commit, host)?;
        let mut stacks = consumer.graph.stacks.iter();
        let deleted = match stacks.all(|it| head.graph.find(&it.id).is_some()) {
            true => Vec::new(),
            false => head.deleted_since(commit, host)?,
        };
        Ok(Self { consumer, deleted })
    }

    /// The stacks of `head` that `selectors` name. Of the deleted stacks, it keeps only those that they name.
    pub fn select(
        &mut self,
        head: &Consumer,
        selectors: &[String],
        cwd: &Path,
        host: &Host,
    ) -> Result<Vec<usize>, Error> {
        let ids: Vec<_> = self.deleted.iter().map(|it| it.id.as_str()).collect();
        let (present, deleted) = head.select_with(&ids, selectors, cwd, host)?;
        self.deleted = deleted.iter().map(|&at| self.deleted[at].clone()).collect();
        Ok(present)
    }

    pub(crate) fn destroys(&self) -> impl Iterator<Item = Target<'_>> {
        self.deleted.iter().filter_map(|stack| {
            Some(Target {
                mode: PlanMode::Destroy,
                previous_location: stack.previous_location.clone(),
                ..Target::new(&self.consumer, self.consumer.graph.find(&stack.id)?)
            })
        })
    }

    /// Whether it has code in the folder of an existing stack, and not that stack.
    pub(crate) fn is_adopted(&self, target: &Target) -> bool {
        let Consumer {
            root, tree, graph, ..
        } = &self.consumer;
        let home = yiac_repo::folder_in_repository(root);
        let had_code = |folder| yiac_stack::WithUnits::new(&**tree, &home).may_have_code(folder);
        let existing = target.stack().source.existing();
        graph.find(target.id()).is_none() && existing.is_some_and(|it| had_code(&it.declared.path))
    }
}
