//! The first job: checks the YAML, gathers what the commit is compared with, and lays out the matrix.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use yiac_config::{Tree, walk};
use yiac_error::Error;
use yiac_github::{Client, Event};
use yiac_pipeline::{
    AffectedStack, Applying, Baseline, Comparison, Discovery, Guard, Manifest, Mode, Purpose,
    Recorded, Snapshot, Standing, killed,
};
use yiac_repo::{Consumer, baseline};
use yiac_types::{CommitId, StackId};

use crate::context::{Job, MANIFEST};
use crate::{apply_history, records};

/// How many merges back the reviewed plans are looked for.
const MAX_MERGES: &str = "--max-count=10";

/// Gives each affected stack with its reason. An error also goes in the manifest, so that the comment shows it.
pub async fn discover(
    job: &Job<'_>,
    consumer: Result<&Consumer, Error>,
) -> Result<Vec<(StackId, String)>, Error> {
    let mut manifest = Manifest {
        run: job.run.clone(),
        ..Manifest::default()
    };
    let result = match consumer {
        Ok(consumer) => fill(job, consumer, &mut manifest).await,
        Err(error) => Err(error),
    };
    if let Err(error) = &result {
        manifest = Manifest {
            tracking: manifest.tracking,
            ..Manifest::failed(&job.run, manifest.purpose, error)
        };
    }
    let mut waves: Vec<Vec<Value>> = Vec::new();
    for batch in &manifest.batches {
        waves.resize(waves.len().max(batch.wave + 1), Vec::new());
        waves[batch.wave]
            .push(json!({ "key": batch.key, "name": batch.name, "runner": batch.runner }));
    }
    job.output("manifest", job.write(MANIFEST, &manifest)?.into())?;
    job.output("artifacts", job.scope.artifacts().into())?;
    job.output("apply", manifest.applies().into())?;
    job.output("waves", json!(waves))?;
    result.map(|()| {
        manifest
            .affected_stacks
            .into_iter()
            .map(|affected_stack| (affected_stack.id, affected_stack.reason.to_string()))
            .collect()
    })
}

async fn fill(job: &Job<'_>, consumer: &Consumer, manifest: &mut Manifest) -> Result<(), Error> {
    let (host, trigger) = (job.host, &job.trigger);
    manifest.tracking = (trigger.mode == Mode::Drift).then(|| consumer.graph.tracking.clone());
    manifest.purpose = trigger.purpose()?;
    check_folder(job, consumer)?;
    consumer.check(&(0..consumer.graph.stacks.len()).collect::<Vec<_>>())?;
    manifest.default_runner = host
        .var("IAC_RUNNER")
        .unwrap_or(&consumer.graph.workflow.iac_runner)
        .to_owned();
    manifest.platform = platform_version(&*consumer.platform);
    // From git, like the commits that it is compared with, so that checkout filters make no difference.
    let head = consumer.at_commit(&job.run.commit, host)?.snapshot();
    let guard_today = |environment: &str| {
        consumer
            .graph
            .inherited
            .resolve(environment)
            .as_ref()
            .map(Guard::of)
    };
    let discovery = Discovery {
        trigger,
        head: &head,
        guard_today: &guard_today,
    };

    let (comparison, start) = if manifest.purpose == Purpose::Propose {
        let baseline = proposed(job, consumer, &head)?;
        let mut from_records = None;
        if trigger.event == Event::PullRequest && trigger.restriction().is_none() {
            let github = job.github()?;
            let unfinished = records::unfinished_jobs(job, &github).await?;
            if discovery.plans_unapplied() || !unfinished.is_empty() {
                from_records = Some(recorded(job, &github, consumer, manifest, &unfinished).await?);
            }
        }
        let start = baseline.snapshots.keys().next().cloned();
        (Comparison::Proposed(baseline, from_records), start)
    } else {
        let github = job.github()?;
        let unfinished = records::unfinished_jobs(job, &github).await?;
        let recorded = recorded(job, &github, consumer, manifest, &unfinished).await?;
        let (mut standing, mut start) = (Standing::default(), None);
        if manifest.applies() {
            standing = find_standing(job, consumer, &recorded)?;
            manifest.commits = merges(job, consumer, &recorded.baseline)?;
            start = before_push(job, consumer);
        }
        (Comparison::Applied(recorded, standing), start)
    };
    discovery.lay_out(manifest, comparison)?;
    match start.filter(|_| !manifest.affected_stacks.is_empty()) {
        Some(start) => mark_bases(job, consumer, &start, &mut manifest.affected_stacks),
        None => Ok(()),
    }
}

/// `yiac` looks upwards for a consumer, and the one that it finds must not get another folder's records.
fn check_folder(job: &Job, consumer: &Consumer) -> Result<(), Error> {
    let found = consumer
        .git(job.host)
        .run(&["rev-parse", "--show-prefix"])?;
    if found.trim_end_matches('/') == job.scope.folder() {
        return Ok(());
    }
    let message = format!(
        "`working-directory` is `{}`, which has no config.yaml of its own.",
        job.scope.folder()
    );
    Err(Error::usage(
        message,
        "Name the folder that holds the consumer's config.yaml.",
    ))
}

/// The commit that a push moved the branch from. For a merge, its gates judge the change too: the last applied commit's
/// could block a stack for ever.
fn before_push(job: &Job, consumer: &Consumer) -> Option<CommitId> {
    let before = job
        .trigger
        .payload
        .before
        .as_ref()
        .filter(|_| job.trigger.event == Event::Push);
    let git = consumer.git(job.host);
    // A new branch comes from forty zeros, and after a force push the commit is there only if GitHub still has it.
    let has_commit = |commit: &&CommitId| git.commit(commit).is_some() || git.fetch(commit).is_ok();
    before.filter(has_commit).cloned()
}

/// Names the commit that the change starts from, on each affected stack that it would judge differently.
fn mark_bases(
    job: &Job,
    consumer: &Consumer,
    start: &CommitId,
    affected_stacks: &mut [AffectedStack],
) -> Result<(), Error> {
    let base = consumer.at_commit(start, job.host)?;
    for affected_stack in affected_stacks {
        let differs = consumer
            .graph
            .find(&affected_stack.id)
            .is_some_and(|at| yiac_exec::differs(&base, consumer, at));
        affected_stack.base = differs.then(|| start.to_owned());
    }
    Ok(())
}

/// The history of a change that is not on the default branch yet.
fn proposed(job: &Job, consumer: &Consumer, head: &Snapshot) -> Result<Baseline, Error> {
    let (git, payload) = (consumer.git(job.host), &job.trigger.payload);
    git.deepen()?;
    let base = match &payload.merge_group {
        Some(group) => git
            .commit(&group.base_sha)
            .or_else(|| git.fetch(&group.base_sha).ok()),
        // The event's own `base.sha` can be older than what the merge commit was made from.
        None => {
            let base = payload
                .pull_request
                .as_ref()
                .and_then(|pull| pull.base.as_ref());
            let branch = base.map_or(job.trigger.default_branch()?, |base| &base.branch);
            Some(git.fetch(&format!("refs/heads/{branch}"))?)
        }
    };
    baseline::since(consumer, job.host, base.as_ref(), head)
}

async fn recorded(
    job: &Job<'_>,
    github: &Client,
    consumer: &Consumer,
    manifest: &Manifest,
    unfinished: &[Applying],
) -> Result<Recorded, Error> {
    let (apply_history, trust) = apply_history::read(job, github, manifest.purpose).await?;
    let baseline = baseline::applied(
        consumer,
        job.host,
        &apply_history,
        &trust,
        &manifest.platform,
    )?;
    Ok(Recorded {
        killed: killed(unfinished, &apply_history),
        apply_history,
        baseline,
    })
}

fn find_standing(job: &Job, consumer: &Consumer, recorded: &Recorded) -> Result<Standing, Error> {
    let git = consumer.git(job.host);
    let tip = git.fetch(&format!("refs/heads/{}", job.trigger.default_branch()?))?;
    let (is_removed, has_moved_on) = (!git.is_ancestor("HEAD", &tip)?, tip != job.run.commit);
    let mut standing = Standing {
        is_removed,
        has_moved_on,
        later: BTreeSet::new(),
    };
    for commit in recorded.apply_history.commits() {
        if !git.is_ancestor(commit, "HEAD")? && git.is_ancestor(commit, &tip)? {
            standing.later.insert(commit.to_owned());
        }
    }
    Ok(standing)
}

/// The commits whose pull requests may have shown this run's plans, newest first.
fn merges(job: &Job, consumer: &Consumer, baseline: &Baseline) -> Result<Vec<CommitId>, Error> {
    let bases = baseline
        .bases
        .values()
        .filter(|base| baseline.snapshots.contains_key(&base.commit));
    let mut ranges: BTreeSet<_> = bases.map(|base| format!("{}..HEAD", base.commit)).collect();
    // A selector may confirm a stack that vanished before any base.
    if ranges.is_empty() || !job.trigger.selectors.is_empty() {
        ranges.insert("HEAD".into());
    }
    let mut longest = job.run.commit.to_string();
    for range in &ranges {
        let found =
            consumer
                .git(job.host)
                .run(&["rev-list", "--first-parent", MAX_MERGES, range, "--"])?;
        longest = std::cmp::max_by_key(longest, found, String::len);
    }
    Ok(longest.lines().map(CommitId::new).collect())
}

/// Changes with the binary's version and with what it embeds, so that a platform ref that moves is noticed.
fn platform_version(platform: &dyn Tree) -> String {
    let mut hash = Sha256::new();
    for path in ["config", "modules", "policies"]
        .iter()
        .flat_map(|dir| walk(platform, dir, &|_| false).unwrap_or_default())
    {
        hash.update(&path);
        hash.update(Sha256::digest(platform.read(&path).unwrap_or_default()));
    }
    format!(
        "{}+{:.12}",
        env!("CARGO_PKG_VERSION"),
        hex::encode(hash.finalize())
    )
}
