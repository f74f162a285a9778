//! An existing stack that leaves `stacks:` while its code stays is let go: the pipeline forgets it, and destroys
//! nothing.

use yiac_error::Error;
use yiac_types::{CommitId, StackId};

use crate::{Commits, Revision, Snapshot};

/// The stacks of `commit`, less those that were let go since.
///
/// `tips` are the commits that the default branch pointed at after `commit`, newest first. They show a stack that left
/// `stacks:` in one merge and lost its code in a later one. Only whole merges count, as in a pull request's comment.
pub(crate) fn tracked_stacks(
    commits: &dyn Commits,
    commit: &CommitId,
    tips: &[CommitId],
    head: &Snapshot,
) -> Result<Snapshot, Error> {
    let mut snapshot = commits.snapshot(commit)?;
    let mut gone: Vec<(StackId, String)> = snapshot
        .iter()
        .filter(|(id, _)| !head.contains_key(*id))
        .filter_map(|(id, summary)| Some((id.clone(), summary.folder.clone()?)))
        .collect();
    // The newest revision that still has a stack's code decides: the stack was let go if that revision does not list
    // it.
    let mut take_with_code = |gone: &mut Vec<(StackId, String)>, revision| {
        let has_code = commits.code_at(revision)?;
        let with_code: Vec<_> = gone
            .extract_if(.., |(_, folder)| has_code(folder))
            .collect();
        let listed = match revision {
            Revision::Commit(tip) if !with_code.is_empty() => commits.snapshot(tip)?,
            _ => Snapshot::new(),
        };
        for (id, _) in with_code.iter().filter(|(id, _)| !listed.contains_key(id)) {
            tracing::debug!("{id} is let go: it left `stacks:` with its code in place");
            snapshot.remove(id);
        }
        Ok::<_, Error>(())
    };
    take_with_code(&mut gone, Revision::Head)?;
    for tip in tips.iter().map(Revision::Commit) {
        if !gone.is_empty() && commits.is_ancestor(tip, Revision::Head)? {
            take_with_code(&mut gone, tip)?;
        }
    }
    Ok(snapshot)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{HasCode, Summary};

    #[derive(Debug, Clone, Copy, PartialEq)]
    enum Folder {
        Listed,
        Unlisted,
        Deleted,
    }

    /// One folder at each commit, oldest first. A commit's ID is its place.
    struct History {
        commits: &'static [Folder],
        head: usize,
    }

    impl History {
        fn place(&self, revision: Revision) -> usize {
            match revision {
                Revision::Head => self.head,
                Revision::Commit(commit) => commit.parse().unwrap(),
            }
        }
    }

    impl Commits for History {
        fn is_ancestor(&self, older: Revision, newer: Revision) -> Result<bool, Error> {
            Ok(self.place(older) <= self.place(newer))
        }

        fn snapshot(&self, commit: &CommitId) -> Result<Snapshot, Error> {
            let summary = Summary {
                folder: Some("legacy".into()),
                ..Summary::default()
            };
            let is_listed = self.commits[self.place(Revision::Commit(commit))] == Folder::Listed;
            Ok(Snapshot::from_iter(
                is_listed.then(|| (StackId::new("legacy"), summary)),
            ))
        }

        fn code_at(&self, revision: Revision) -> Result<HasCode<'_>, Error> {
            let has_code = self.commits[self.place(revision)] != Folder::Deleted;
            Ok(Box::new(move |_| has_code))
        }
    }

    #[test]
    fn a_stack_is_let_go_only_if_its_code_outlived_its_listing() {
        use Folder::*;
        let cases: [(&[Folder], usize, bool); 6] = [
            (&[Listed, Listed], 1, true),
            (&[Listed, Deleted], 1, true),
            (&[Listed, Unlisted], 1, false),
            (&[Listed, Unlisted, Deleted], 2, false),
            (&[Listed, Unlisted, Listed, Deleted], 3, true),
            // A merge after the run's own commit does not count.
            (&[Listed, Deleted, Unlisted], 1, true),
        ];
        for (commits, head, is_tracked) in cases {
            let history = History { commits, head };
            let id = |at: usize| CommitId::new(at.to_string());
            let tips: Vec<_> = (1..commits.len()).rev().map(id).collect();
            let head = history.snapshot(&id(head)).unwrap();
            let tracked = tracked_stacks(&history, &id(0), &tips, &head).unwrap();
            assert_eq!(!tracked.is_empty(), is_tracked, "{commits:?}");
        }
    }
}
