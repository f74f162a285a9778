//! The first job: checks the YAML, finds the affected stacks, and lays out the matrix.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use yiac_config::{Approval, Tree, walk};
use yiac_plan::{Diagram, Problem, Run, Safe};

use super::context::{Job, MANIFEST, MANUAL, Manifest, SCAN};
use super::records;
use crate::decide::{History, Ledger, MAX_WAVES, Snapshot, Work, affected, batches, order};
use crate::repo::{history, matching};
use crate::{Consumer, Error};

/// How many merges back the reviewed plans are looked for.
const MAX_MERGES: &str = "--max-count=10";

/// Gives each affected stack with its reason. An error also goes in the manifest, so that the comment shows it.
pub async fn discover(job: &Job<'_>, consumer: Result<&Consumer, Error>) -> Result<Vec<(String, String)>, Error> {
    let mut manifest = Manifest { run: job.run.clone(), ..Manifest::default() };
    let result = match consumer {
        Ok(consumer) => fill(job, consumer, &mut manifest).await,
        Err(error) => Err(error),
    };
    if let Err(error) = &result {
        (manifest.errors, manifest.works, manifest.batches, manifest.ledger) =
            (error.problems(), Vec::new(), Vec::new(), None);
    }
    job.write(MANIFEST, &manifest)?;
    let mut waves: Vec<Vec<Value>> = Vec::new();
    for batch in &manifest.batches {
        waves.resize(waves.len().max(batch.wave + 1), Vec::new());
        waves[batch.wave].push(json!({ "key": batch.key, "name": batch.name, "runner": batch.runner }));
    }
    job.output("apply", manifest.applies.into())?;
    job.output("waves", json!(waves))?;
    result.map(|()| manifest.works.into_iter().map(|work| (work.id, work.reason)).collect())
}

async fn fill(job: &Job<'_>, consumer: &Consumer, manifest: &mut Manifest) -> Result<(), Error> {
    let host = job.host;
    let event = host.required("GITHUB_EVENT_NAME")?;
    let is_manual = event == "workflow_dispatch";
    let is_scan = host.var("YIAC_MODE") == Some("drift");
    manifest.scan = is_scan.then(|| consumer.estate.tracking.clone());
    let wants_apply = event == "push" || (is_manual && host.var("YIAC_MODE") == Some("apply"));
    manifest.applies = wants_apply && !is_scan && job.is_on_default_branch()?;
    if is_manual && wants_apply && !manifest.applies {
        return Err(Error::blocked(
            "Only the default branch applies.",
            format!("Run the workflow from `{}`.", job.default_branch()?),
        ));
    }
    consumer.check(&(0..consumer.estate.units.len()).collect::<Vec<_>>())?;
    manifest.default_runner = host.var("IAC_RUNNER").unwrap_or(&consumer.estate.workflow.iac_runner).to_owned();
    manifest.platform = platform_version(&*consumer.platform);
    // From git, like the commits that it is compared with, so that checkout filters make no difference.
    let head = consumer.at_commit(&job.run.commit, host)?.snapshot();
    manifest.environments = head.values().map(|stack| stack.environment.clone()).collect();

    let history = match event {
        _ if is_scan => {
            history::applied(consumer, host, &records::ledger(&job.github()?, job.run.id).await?, &manifest.platform)?
        }
        "pull_request" | "merge_group" | "push" if !manifest.applies => proposed(job, consumer, &head)?,
        "push" | "workflow_dispatch" => match last_applied(job, consumer, manifest).await? {
            Some(history) => history,
            None => return Ok(()),
        },
        other => {
            return Err(Error::usage(
                format!("The pipeline does not run on `{other}`."),
                "Use pull_request, merge_group, push or workflow_dispatch. A schedule calls drift.yml.",
            ));
        }
    };
    let mut works = affected(&head, &history, is_scan.then_some(SCAN).or(is_manual.then_some(MANUAL)));
    if event == "pull_request" && job.restriction().is_none() {
        add_unapplied(job, consumer, &head, &manifest.platform, &mut works).await?;
    }
    if let Some(selectors) = host.var("YIAC_SELECT").filter(|it| is_manual && !it.trim().is_empty()) {
        let selectors: Vec<_> = selectors.split_whitespace().map(str::to_owned).collect();
        let chosen = matching(&selectors, &works.iter().map(|work| work.id.as_str()).collect::<Vec<_>>())?;
        (works, manifest.ledger) = (chosen.into_iter().map(|at| works[at].clone()).collect(), None);
    }
    if manifest.applies {
        order(&mut works, &head, &history);
    }
    if let Some(origin) = job.restriction().filter(|_| !works.is_empty()) {
        let message = format!(
            "The YAML is valid, but nothing was planned: GitHub gives a pull request from {origin} no cloud identity or secrets."
        );
        manifest
            .errors
            .push(Problem::new(message, "Read the change, then push it to a branch of this repository to plan it."));
        manifest
            .notes
            .extend(works.iter().map(|work| Safe::new(format!("`{}` is affected: {}.", work.id, work.reason))));
        return Ok(());
    }
    if !is_manual && !is_scan && !works.is_empty() {
        mark_bases(job, consumer, &history, manifest.applies, &mut works)?;
    }
    manifest.batches = batches(&works, &manifest.default_runner);
    manifest.batches.retain(|batch| batch.wave < MAX_WAVES);
    if !is_scan {
        // A pull request plans all at once, but shows the order that its merge will have.
        let mut ordered = works.clone();
        order(&mut ordered, &head, &history);
        let pairs = ordered.iter().flat_map(|work| work.needs.iter().map(|need| (&*works[*need].id, &*work.id)));
        manifest.order = Diagram::small(pairs);
    }
    manifest.works = works;
    Ok(())
}

/// Names the commit that the change starts from, on each work that it would judge differently.
///
/// For a merge that is the commit before it. The last applied one could block a stack for ever.
fn mark_bases(
    job: &Job,
    consumer: &Consumer,
    history: &History,
    applies: bool,
    works: &mut [Work],
) -> Result<(), Error> {
    let git = consumer.git(job.host);
    let before = || job.event["before"].as_str().filter(|commit| git.is_ancestor(commit, "HEAD")).map(str::to_owned);
    let commit =
        if applies { before().or_else(|| git.commit("HEAD^")) } else { history.snapshots.keys().next().cloned() };
    let Some(commit) = commit else { return Ok(()) };
    let base = consumer.at_commit(&commit, job.host)?;
    for work in works {
        let differs = consumer.estate.find(&work.id).is_some_and(|at| crate::session::differs(&base, consumer, at));
        work.base = differs.then(|| commit.clone());
    }
    Ok(())
}

/// The history of a change that is not on the default branch yet.
fn proposed(job: &Job, consumer: &Consumer, head: &Snapshot) -> Result<History, Error> {
    let git = consumer.git(job.host);
    git.deepen()?;
    let base = match job.event["merge_group"]["base_sha"].as_str() {
        Some(commit) => git.commit(commit).or_else(|| git.fetch(commit).ok()),
        // The event's own `base.sha` can be older than what the merge commit was made from.
        None => Some(git.fetch(&format!(
            "refs/heads/{}",
            job.event["pull_request"]["base"]["ref"].as_str().unwrap_or(job.default_branch()?)
        ))?),
    };
    history::since(consumer, job.host, base.as_deref(), head)
}

/// `None` if a later commit has already begun to apply, which makes this run pointless and its records misleading.
async fn last_applied(job: &Job<'_>, consumer: &Consumer, manifest: &mut Manifest) -> Result<Option<History>, Error> {
    let ledger = records::ledger(&job.github()?, job.run.id).await?;
    let history = history::applied(consumer, job.host, &ledger, &manifest.platform)?;
    if !manifest.applies {
        return Ok(Some(history));
    }
    let git = consumer.git(job.host);
    let tip = git.fetch(&format!("refs/heads/{}", job.default_branch()?))?;
    let foreign: Vec<_> =
        ledger.commits().into_iter().filter(|commit| !history.snapshots.contains_key(*commit)).collect();
    if !git.is_ancestor("HEAD", &tip) || foreign.iter().any(|commit| git.is_ancestor(commit, &tip)) {
        manifest.notes.push(Safe::new("This run is superseded by a run of a later commit, so it does nothing."));
        return Ok(None);
    }
    let lost = |commit: &&str| {
        format!(
            "Commit {commit:.7} was applied, but is no longer in the branch's history. Any stack that only it had is not tracked."
        )
    };
    manifest.notes.extend(foreign.iter().map(lost).map(Safe::new));
    manifest.notes.extend(queue_notes(&job.run, &ledger));
    let mut ranges: BTreeSet<_> = (ledger.bases.values())
        .filter(|base| history.snapshots.contains_key(&base.commit))
        .map(|base| format!("{}..HEAD", base.commit))
        .collect();
    if ranges.is_empty() {
        ranges.insert("HEAD".into());
    }
    let merges = |range: &String| git.run(&["rev-list", "--first-parent", MAX_MERGES, range, "--"]).unwrap_or_default();
    let merges = ranges.iter().map(merges).max_by_key(String::len).filter(|merges| !merges.is_empty());
    manifest.commits = merges.unwrap_or(job.run.commit.clone()).lines().map(str::to_owned).collect();
    manifest.ledger = Some(ledger);
    Ok(Some(history))
}

fn queue_notes(run: &Run, ledger: &Ledger) -> Vec<Safe> {
    let older: BTreeSet<_> = ledger.open.iter().filter(|open| open.is_running).map(|open| open.run).collect();
    let note = |id| {
        format!(
            "An earlier run has not ended, and may hold the apply queue until it is approved, rejected or cancelled: {}",
            Run { id, ..run.clone() }.url()
        )
    };
    older.into_iter().map(note).map(Safe::new).collect()
}

/// With `approval: pull-request`, a stack that is still unapplied can only get its approval from the next pull request.
async fn add_unapplied(
    job: &Job<'_>,
    consumer: &Consumer,
    head: &Snapshot,
    platform: &str,
    works: &mut Vec<Work>,
) -> Result<(), Error> {
    if !head.values().any(|stack| stack.approval == Approval::PullRequest) {
        return Ok(());
    }
    let history = history::applied(consumer, job.host, &records::ledger(&job.github()?, job.run.id).await?, platform)?;
    let unapplied = affected(head, &history, None).into_iter().filter(|work| work.approval == Approval::PullRequest);
    works.extend(unapplied);
    works.sort_by(|a, b| a.id.cmp(&b.id));
    works.dedup_by(|later, first| later.id == first.id);
    Ok(())
}

/// Changes with the binary's version and with what it embeds, so that a platform ref that moves is noticed.
fn platform_version(platform: &dyn Tree) -> String {
    let mut hash = Sha256::new();
    for path in
        ["config", "modules", "policies"].iter().flat_map(|dir| walk(platform, dir, &|_| false).unwrap_or_default())
    {
        hash.update(&path);
        hash.update(Sha256::digest(platform.read(&path).unwrap_or_default()));
    }
    format!("{}+{:.12}", env!("CARGO_PKG_VERSION"), hex::encode(hash.finalize()))
}
