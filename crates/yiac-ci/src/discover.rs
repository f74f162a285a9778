//! The first job: checks the YAML, gathers what the commit is compared with, and lays out the matrix.

use sha2::{Digest, Sha256};
use yiac_config::{Tree, walk};
use yiac_error::Error;
use yiac_pipeline::{
    AffectedStack, BreakGlass, Discovery, Guard, Manifest, Mode, gate_base, mark_gate_base,
};
use yiac_repo::Consumer;
use yiac_types::{CommitId, StackId};

use crate::compared::Comparer;
use crate::context::{Job, MANIFEST};
use crate::{plan, waiver_approval};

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
    job.output("manifest", job.write(MANIFEST, &manifest)?.into())?;
    job.output("artifacts", job.scope.artifacts().into())?;
    job.output("apply", manifest.applies().into())?;
    job.output("plans", plan::matrix(&manifest.batches, None))?;
    result.map(|()| {
        manifest
            .affected_stacks
            .into_iter()
            .map(|stack| (stack.id, stack.reason.to_string()))
            .collect()
    })
}

async fn fill(job: &Job<'_>, consumer: &Consumer, manifest: &mut Manifest) -> Result<(), Error> {
    let (host, trigger) = (job.host, &job.trigger);
    manifest.tracking = (trigger.mode == Mode::Drift).then(|| consumer.graph.tracking.clone());
    manifest.purpose = trigger.purpose()?;
    let reason = host.var("YIAC_BREAK_GLASS").unwrap_or_default();
    manifest.break_glass = BreakGlass::of(trigger, reason)?;
    check_folder(job, consumer)?;
    consumer.check_yaml(&(0..consumer.graph.stacks.len()).collect::<Vec<_>>())?;
    manifest.default_runner = host
        .var("IAC_RUNNER")
        .unwrap_or(&consumer.graph.workflow.iac_runner)
        .to_owned();
    manifest.platform = platform_version(&*consumer.platform);
    // From git, like the commits that it is compared with, so that checkout filters make no difference.
    let head = consumer.snapshot_at(&job.run.commit, host)?;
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

    let comparer = Comparer {
        job,
        consumer,
        discovery: &discovery,
    };
    let compared = comparer.gather(manifest).await?;
    waiver_approval::discover(job, consumer, &compared, manifest).await?;
    let base = gate_base(trigger, manifest.purpose, &compared);
    discovery.lay_out(manifest, compared)?;
    crate::replace::share_out(job, consumer, &mut manifest.affected_stacks)?;
    match base.filter(|_| !manifest.affected_stacks.is_empty()) {
        Some(base) => compare_gates(job, consumer, &base, &mut manifest.affected_stacks),
        None => Ok(()),
    }
}

fn compare_gates(
    job: &Job,
    consumer: &Consumer,
    commit: &CommitId,
    affected: &mut [AffectedStack],
) -> Result<(), Error> {
    let git = consumer.git(job.host);
    // A new branch comes from forty zeros, and after a force push the commit is there only if GitHub still has it.
    if git.commit(commit).is_none() && git.fetch(commit).is_err() {
        return Ok(());
    }
    let ids = affected.iter().map(|stack| &stack.id);
    let Some(base) = consumer.stacks_at(commit, job.host, ids)? else {
        return Ok(());
    };
    mark_gate_base(affected, commit, |id| {
        consumer
            .graph
            .find(id)
            .is_some_and(|at| yiac_exec::differs(&base, consumer, at))
    });
    Ok(())
}

/// `yiac` looks upwards for a consumer, and the one that it finds must not get another folder's records.
pub(super) fn check_folder(job: &Job, consumer: &Consumer) -> Result<(), Error> {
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

/// Changes with the binary's version and with what it embeds, so that a platform ref that moves is noticed.
fn platform_version(platform: &dyn Tree) -> String {
    let mut hash = Sha256::new();
    for path in ["blueprints", "config", "modules", "policies"]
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
