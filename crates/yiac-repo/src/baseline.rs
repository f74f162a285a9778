//! Gathers, from git and from the records, what the head is compared with.

use std::collections::BTreeMap;

use yiac_error::Error;
use yiac_host::Host;
use yiac_pipeline::{ApplyHistory, Base, Baseline, Reason, Snapshot, Trust};
use yiac_types::CommitId;

use crate::Consumer;

/// A commit's stacks. One that has left `stacks:` with its code in place is let go, not destroyed.
fn earlier(consumer: &Consumer, host: &Host, commit: &CommitId) -> Result<Snapshot, Error> {
    let then = consumer.at_commit(commit, host)?;
    let mut snapshot = then.snapshot();
    // Freeing a large stack graph takes a tenth of the whole comparison.
    std::thread::spawn(move || drop(then));
    let has_code = |folder: &String| yiac_config::has_code(&*consumer.tree, folder).is_some();
    snapshot.retain(|id, stack| {
        consumer.graph.find(id).is_some() || !stack.folder.as_ref().is_some_and(has_code)
    });
    Ok(snapshot)
}

/// Drops each stack that left `stacks:` in one merge, and lost its code in a later one. Only whole merges count, as in
/// a pull request's comment. `tips` are the default branch's commits since the snapshot's, newest first.
fn drop_let_go(
    consumer: &Consumer,
    host: &Host,
    tips: &[CommitId],
    snapshot: &mut Snapshot,
) -> Result<(), Error> {
    let git = consumer.git(host);
    let gone = snapshot
        .iter()
        .filter(|(id, _)| consumer.graph.find(id).is_none());
    let mut gone: Vec<_> = gone
        .filter_map(|(id, stack)| Some((id.clone(), stack.folder.clone()?)))
        .collect();
    for tip in tips {
        if gone.is_empty() || !git.is_ancestor(tip, "HEAD")? {
            continue;
        }
        let tree = git.tree(tip)?;
        let with_code: Vec<_> = gone
            .extract_if(.., |(_, folder)| {
                yiac_config::has_code(&tree, folder).is_some()
            })
            .collect();
        if !with_code.is_empty() {
            let then = consumer.at_commit(tip, host)?;
            with_code
                .iter()
                .filter(|(id, _)| then.graph.find(id).is_none())
                .for_each(|(id, _)| _ = snapshot.remove(id));
        }
    }
    Ok(())
}

/// Compares every environment with the merge base of `commit` and HEAD.
pub fn since(
    consumer: &Consumer,
    host: &Host,
    commit: Option<&CommitId>,
    head: &Snapshot,
) -> Result<Baseline, Error> {
    let base = commit
        .map(|commit| consumer.git(host).merge_base(commit))
        .transpose()?
        .flatten();
    let Some(base) = base else {
        return Ok(Baseline {
            without_base: Reason::NoCommonCommit,
            ..Baseline::default()
        });
    };
    let snapshot = earlier(consumer, host, &base)?;
    let environments = snapshot
        .values()
        .chain(head.values())
        .map(|stack| stack.environment.clone());
    let bases = environments
        .map(|environment| {
            (
                environment,
                Base {
                    commit: base.clone(),
                    platform: String::new(),
                },
            )
        })
        .collect();
    Ok(Baseline {
        bases,
        snapshots: [(base, snapshot)].into(),
        ..Baseline::default()
    })
}

/// Compares each environment with its last complete apply. It loads only commits that the default branch pointed at,
/// and that HEAD descends from.
pub fn applied(
    consumer: &Consumer,
    host: &Host,
    apply_history: &ApplyHistory,
    trust: &Trust,
    platform: &str,
) -> Result<Baseline, Error> {
    let git = consumer.git(host);
    git.deepen()?;
    let mut snapshots = BTreeMap::new();
    for commit in apply_history.loadable(trust) {
        if git.is_ancestor(commit, "HEAD")? {
            let mut snapshot = earlier(consumer, host, commit)?;
            let since = trust.tips.iter().take_while(|tip| *tip != commit).count();
            drop_let_go(consumer, host, &trust.tips[..since], &mut snapshot)?;
            snapshots.insert(commit.to_owned(), snapshot);
        }
    }
    Ok(Baseline::of(apply_history, snapshots, platform))
}
