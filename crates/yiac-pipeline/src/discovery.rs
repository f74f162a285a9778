//! Turns what a run is compared with into its manifest: which stacks it plans, in which order and jobs.

use std::collections::{BTreeMap, BTreeSet};

use yiac_config::Approval;
use yiac_error::Error;
use yiac_github::Event;
use yiac_plan::{Diagram, Problem, Run, Safe};

use crate::{
    Guard, History, Ledger, MAX_WAVES, Manifest, Purpose, Reason, Restriction, Snapshot, Trigger, Work, affected,
    batches, fit_waves, matching, order, vanished,
};

const DEPLOYMENTS_NAMED: usize = 5;

/// What the records say, and the commits that they name.
pub struct Recorded {
    pub ledger: Ledger,
    pub history: History,
    /// The stacks whose apply job was killed, each with that job's run.
    pub killed: BTreeMap<String, u64>,
}

/// Where this run's commit stands on the default branch now.
#[derive(Default)]
pub struct Standing {
    /// A force push removed it.
    pub is_removed: bool,
    /// The branch has a newer commit.
    pub has_moved_on: bool,
    /// The commits that confirmed records name, and that follow it.
    pub later: BTreeSet<String>,
}

pub enum Comparison {
    /// With the merge base. The records are read only where they can matter.
    Proposed(History, Option<Recorded>),
    /// With what was last applied.
    Applied(Recorded, Standing),
}

pub struct Discovery<'a> {
    pub trigger: &'a Trigger,
    pub head: &'a Snapshot,
    /// What today's settings ask of a new stack in an environment.
    pub guard_today: &'a dyn Fn(&str) -> Option<Guard>,
}

impl Discovery<'_> {
    /// With `approval: pull-request`, a stack that is still unapplied can only get its approval from the next pull request.
    pub fn plans_unapplied(&self) -> bool {
        self.head.values().any(|stack| stack.guard.approval == Approval::PullRequest)
    }

    /// Fills in a manifest that has its run, purpose, platform and default runner.
    pub fn lay_out(&self, manifest: &mut Manifest, comparison: Comparison) -> Result<(), Error> {
        manifest.environments = self.head.values().map(|stack| stack.environment.clone()).collect();
        let (mut works, history) = match comparison {
            Comparison::Proposed(history, recorded) => (self.proposed(&history, recorded.as_ref()), history),
            // A later commit has begun to apply, which makes this run pointless and its records misleading.
            Comparison::Applied(_, standing) if standing.is_removed || !standing.later.is_empty() => {
                manifest
                    .notes
                    .push(Safe::new("This run is superseded by a run of a later commit, so it does nothing."));
                return Ok(());
            }
            Comparison::Applied(mut recorded, standing) => {
                let works = self.applied(manifest, &mut recorded)?;
                // Hints may stand for applies of later commits, which this run cannot judge. Its record would end them.
                manifest.ledger.take_if(|ledger| standing.has_moved_on && ledger.rests_on_hints());
                (works, recorded.history)
            }
        };
        if let Some(restriction) = self.trigger.restriction().filter(|_| !works.is_empty()) {
            refuse_to_plan(manifest, restriction, &works);
            return Ok(());
        }
        // A pull request plans all at once, but shows the order that its merge will have.
        let mut ordered = works.clone();
        order(&mut ordered, self.head, &history);
        if manifest.purpose != Purpose::Scan {
            let pairs = ordered.iter().flat_map(|work| work.needs.iter().map(|need| (&*works[*need].id, &*work.id)));
            manifest.order = Diagram::small(pairs);
        }
        if manifest.applies() {
            works = ordered;
            fit_waves(&mut works, &history.settled);
        }
        manifest.batches = batches(&works, &manifest.default_runner);
        manifest.batches.retain(|batch| batch.wave < MAX_WAVES);
        manifest.works = works;
        Ok(())
    }

    fn affected(&self, history: &History, all: Option<&Reason>) -> Vec<Work> {
        let mut works = affected(self.head, history, all);
        for work in works.iter_mut().filter(|work| work.deleted_at.is_some()) {
            work.guard = work.guard.or_stricter((self.guard_today)(&work.environments[0]));
        }
        works
    }

    fn proposed(&self, history: &History, recorded: Option<&Recorded>) -> Vec<Work> {
        let mut works = self.affected(history, None);
        let Some(recorded) = recorded else { return works };
        let unapplied = self.affected(&recorded.history, None);
        works.extend(unapplied.into_iter().filter(|work| work.guard.approval == Approval::PullRequest));
        works.sort_by(|a, b| a.id.cmp(&b.id));
        works.dedup_by(|later, first| later.id == first.id);
        works.iter_mut().for_each(|work| work.killed_in = recorded.killed.get(&work.id).copied());
        works
    }

    fn applied(&self, manifest: &mut Manifest, recorded: &mut Recorded) -> Result<Vec<Work>, Error> {
        let Recorded { ledger, history, killed } = recorded;
        manifest.notes.extend(passed_over_note(ledger));
        if manifest.purpose == Purpose::Scan {
            return Ok(self.affected(history, Some(&Reason::Scan)));
        }
        let all = (self.trigger.event == Event::Manual).then_some(&Reason::Manual);
        let selectors = if all.is_some() { &self.trigger.selectors[..] } else { &[] };
        let mut works = self.affected(history, all);
        let mut vanished = vanished(&ledger.leads, self.head, history, &works);

        // Only its whole ID confirms a vanished stack, so that no prefix or glob does so by accident.
        let is_gone = |id: &String| !self.head.contains_key(id);
        let confirmed =
            Vec::from_iter(vanished.iter().filter(|it| is_gone(&it.stack) && selectors.contains(&it.stack)).cloned());
        if !confirmed.is_empty() {
            history.started.extend(confirmed.iter().filter_map(|it| Some((it.stack.clone(), it.commit.clone()?))));
            works = self.affected(history, all);
        }
        let has_work = |works: &[Work], id: &str| works.iter().any(|work| work.id == id);
        let released = Vec::from_iter(confirmed.iter().filter(|it| !has_work(&works, &it.stack)).map(|it| &it.stack));
        vanished.retain(|it| has_work(&works, &it.stack) || (is_gone(&it.stack) && !released.contains(&&it.stack)));
        for work in &mut works {
            work.killed_in = killed.get(&work.id).copied();
            // A stack whose state moved meanwhile must not be planned against an empty one.
            let moved = vanished.iter().find(|it| it.stack == work.id && !is_gone(&it.stack));
            work.former = work.former.take().or_else(|| moved?.former(history));
        }
        manifest.errors.extend(vanished.iter().filter(|it| !has_work(&works, &it.stack)).map(|it| it.problem()));

        if !selectors.is_empty() {
            let rest: Vec<_> = selectors.iter().filter(|selector| !released.contains(selector)).cloned().collect();
            let chosen = matching(&rest, &works.iter().map(|work| work.id.as_str()).collect::<Vec<_>>())?;
            manifest.left_out = works.iter().flat_map(|work| work.environments.clone()).collect();
            works = chosen.into_iter().map(|at| works[at].clone()).collect();
        }
        if manifest.applies() {
            let note = |id| format!("`{id}` is confirmed as gone. Nothing was destroyed, and it is no longer tracked.");
            manifest.notes.extend(released.iter().map(note).map(Safe::new));
            manifest.notes.extend(lost_notes(ledger, history));
            manifest.notes.extend(queue_notes(&manifest.run, ledger));
            manifest.vanished = vanished;
            manifest.ledger = (selectors.is_empty() || !confirmed.is_empty()).then(|| ledger.clone());
        }
        Ok(works)
    }
}

fn refuse_to_plan(manifest: &mut Manifest, restriction: Restriction, works: &[Work]) {
    let origin = match restriction {
        Restriction::Fork => "a fork",
        Restriction::Dependabot => "Dependabot",
    };
    manifest.errors.push(Problem::new(
        format!(
            "The YAML is valid, but nothing was planned: GitHub gives a pull request from {origin} no cloud identity or secrets."
        ),
        "Read the change, then push it to a branch of this repository to plan it.",
    ));
    manifest.notes.extend(works.iter().map(|work| Safe::new(format!("`{}` is affected: {}.", work.id, work.reason))));
}

fn passed_over_note(ledger: &Ledger) -> Option<Safe> {
    let mut named: Vec<_> =
        ledger.passed_over.iter().take(DEPLOYMENTS_NAMED).map(|id| format!("deployment {id}")).collect();
    let more = ledger.passed_over.len() - named.len();
    named.extend((more > 0).then(|| format!("{more} more")));
    (!named.is_empty()).then(|| {
        Safe::new(format!(
            "Every stack is planned, because no run of this pipeline vouches for these records: {}. Their proof may have expired, an earlier release may have written them, or they may be false.",
            named.join(", ")
        ))
    })
}

fn lost_notes(ledger: &Ledger, history: &History) -> Vec<Safe> {
    let lost = ledger.commits().into_iter().filter(|commit| !history.snapshots.contains_key(*commit));
    let note = |commit: &str| {
        format!(
            "Commit {commit:.7} was applied, but is no longer in the branch's history. Any stack that only it had is not tracked."
        )
    };
    lost.map(note).map(Safe::new).collect()
}

fn queue_notes(run: &Run, ledger: &Ledger) -> Vec<Safe> {
    let older: BTreeSet<_> = ledger.open.iter().filter(|open| open.is_running).map(|open| open.started.run).collect();
    let note = |id| {
        format!(
            "An earlier run has not ended, and may hold the apply queue until it is approved, rejected or cancelled: {}",
            Run { id, ..run.clone() }.url()
        )
    };
    older.into_iter().map(note).map(Safe::new).collect()
}
