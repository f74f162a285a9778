//! Turns what a run is compared with into its manifest: which stacks it plans, in which order and jobs.

use std::collections::{BTreeMap, BTreeSet};

use yiac_config::Approval;
use yiac_error::Error;
use yiac_github::Event;
use yiac_plan::{Diagram, Problem, Run, Safe};
use yiac_types::{CommitId, StackId};

use crate::{
    AffectedStack, ApplyHistory, Baseline, Guard, MAX_WAVES, Manifest, Purpose, Reason,
    Restriction, Snapshot, Trigger, batches, find_affected, fit_waves, matching, order, vanished,
};

const DEPLOYMENTS_NAMED: usize = 5;

/// What the records say, and the commits that they name.
pub struct Recorded {
    pub apply_history: ApplyHistory,
    pub baseline: Baseline,
    /// The stacks whose apply job was killed, each with that job's run.
    pub killed: BTreeMap<StackId, u64>,
}

/// Where this run's commit stands on the default branch now.
#[derive(Default)]
pub struct Standing {
    /// A force push removed it.
    pub is_removed: bool,
    /// The branch has a newer commit.
    pub has_moved_on: bool,
    /// The commits that confirmed records name, and that follow it.
    pub later: BTreeSet<CommitId>,
}

pub enum Comparison {
    /// With the merge base. The records are read only where they can matter.
    Proposed(Baseline, Option<Recorded>),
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
        self.head
            .values()
            .any(|stack| stack.guard.approval == Approval::PullRequest)
    }

    /// Fills in a manifest that has its run, purpose, platform and default runner.
    pub fn lay_out(&self, manifest: &mut Manifest, comparison: Comparison) -> Result<(), Error> {
        manifest.environments = self
            .head
            .values()
            .map(|stack| stack.environment.clone())
            .collect();
        let (mut affected_stacks, baseline) = match comparison {
            Comparison::Proposed(baseline, recorded) => {
                (self.proposed(&baseline, recorded.as_ref()), baseline)
            }
            // A later commit has begun to apply, which makes this run pointless and its records misleading.
            Comparison::Applied(_, standing)
                if standing.is_removed || !standing.later.is_empty() =>
            {
                manifest.notes.push(Safe::literal(
                    "This run is superseded by a run of a later commit, so it does nothing.",
                ));
                return Ok(());
            }
            Comparison::Applied(mut recorded, standing) => {
                let affected_stacks = self.applied(manifest, &mut recorded)?;
                // Hints may stand for applies of later commits, which this run cannot judge. Its record would end them.
                manifest.apply_history.take_if(|apply_history| {
                    standing.has_moved_on && apply_history.rests_on_hints()
                });
                (affected_stacks, recorded.baseline)
            }
        };
        if let Some(restriction) = self
            .trigger
            .restriction()
            .filter(|_| !affected_stacks.is_empty())
        {
            refuse_to_plan(manifest, restriction, &affected_stacks);
            return Ok(());
        }
        // A pull request plans all at once, but shows the order that its merge will have.
        let mut ordered = affected_stacks.clone();
        order(&mut ordered, self.head, &baseline);
        if manifest.purpose != Purpose::Scan {
            let pairs = ordered.iter().flat_map(|affected_stack| {
                affected_stack
                    .needs
                    .iter()
                    .map(|need| (&*affected_stacks[*need].id, &*affected_stack.id))
            });
            manifest.order = Diagram::small(pairs);
        }
        if manifest.applies() {
            affected_stacks = ordered;
            fit_waves(&mut affected_stacks, &baseline.settled);
        }
        manifest.batches = batches(&affected_stacks, &manifest.default_runner);
        manifest.batches.retain(|batch| batch.wave < MAX_WAVES);
        manifest.affected_stacks = affected_stacks;
        Ok(())
    }

    fn affected(&self, baseline: &Baseline, all: Option<&Reason>) -> Vec<AffectedStack> {
        let mut affected_stacks = find_affected(self.head, baseline, all);
        for affected_stack in affected_stacks
            .iter_mut()
            .filter(|affected_stack| affected_stack.deleted_at.is_some())
        {
            affected_stack.guard = affected_stack
                .guard
                .or_stricter((self.guard_today)(&affected_stack.environments[0]));
        }
        affected_stacks
    }

    fn proposed(&self, baseline: &Baseline, recorded: Option<&Recorded>) -> Vec<AffectedStack> {
        let mut affected_stacks = self.affected(baseline, None);
        let Some(recorded) = recorded else {
            return affected_stacks;
        };
        let unapplied = self.affected(&recorded.baseline, None);
        affected_stacks.extend(
            unapplied
                .into_iter()
                .filter(|affected_stack| affected_stack.guard.approval == Approval::PullRequest),
        );
        affected_stacks.sort_by(|a, b| a.id.cmp(&b.id));
        affected_stacks.dedup_by(|later, first| later.id == first.id);
        affected_stacks.iter_mut().for_each(|affected_stack| {
            affected_stack.killed_in = recorded.killed.get(&affected_stack.id).copied()
        });
        affected_stacks
    }

    fn applied(
        &self,
        manifest: &mut Manifest,
        recorded: &mut Recorded,
    ) -> Result<Vec<AffectedStack>, Error> {
        let Recorded {
            apply_history,
            baseline,
            killed,
        } = recorded;
        manifest.notes.extend(passed_over_note(apply_history));
        if manifest.purpose == Purpose::Scan {
            return Ok(self.affected(baseline, Some(&Reason::Scan)));
        }
        let all = (self.trigger.event == Event::Manual).then_some(&Reason::Manual);
        let selectors = if all.is_some() {
            &self.trigger.selectors[..]
        } else {
            &[]
        };
        let mut affected_stacks = self.affected(baseline, all);
        let mut vanished = vanished(&apply_history.leads, self.head, baseline, &affected_stacks);

        // Only its whole ID confirms a vanished stack, so that no prefix or glob does so by accident.
        let is_gone = |id: &StackId| !self.head.contains_key(id);
        let confirmed = Vec::from_iter(
            vanished
                .iter()
                .filter(|it| {
                    is_gone(&it.stack) && selectors.iter().any(|selector| it.stack == **selector)
                })
                .cloned(),
        );
        if !confirmed.is_empty() {
            baseline.started.extend(
                confirmed
                    .iter()
                    .filter_map(|it| Some((it.stack.clone(), it.commit.clone()?))),
            );
            affected_stacks = self.affected(baseline, all);
        }
        let has_work = |affected_stacks: &[AffectedStack], id: &StackId| {
            affected_stacks
                .iter()
                .any(|affected_stack| affected_stack.id == *id)
        };
        let released = Vec::from_iter(
            confirmed
                .iter()
                .filter(|it| !has_work(&affected_stacks, &it.stack))
                .map(|it| &it.stack),
        );
        vanished.retain(|it| {
            has_work(&affected_stacks, &it.stack)
                || (is_gone(&it.stack) && !released.contains(&&it.stack))
        });
        for affected_stack in &mut affected_stacks {
            affected_stack.killed_in = killed.get(&affected_stack.id).copied();
            // A stack whose state moved meanwhile must not be planned against an empty one.
            let moved = vanished
                .iter()
                .find(|it| it.stack == affected_stack.id && !is_gone(&it.stack));
            affected_stack.previous_location = affected_stack
                .previous_location
                .take()
                .or_else(|| moved?.previous_location(baseline));
        }
        manifest.errors.extend(
            vanished
                .iter()
                .filter(|it| !has_work(&affected_stacks, &it.stack))
                .map(|it| it.problem()),
        );

        if !selectors.is_empty() {
            let rest: Vec<_> = selectors
                .iter()
                .filter(|selector| released.iter().all(|id| **id != ***selector))
                .cloned()
                .collect();
            let chosen = matching(
                &rest,
                &affected_stacks
                    .iter()
                    .map(|affected_stack| affected_stack.id.as_str())
                    .collect::<Vec<_>>(),
            )?;
            manifest.left_out = affected_stacks
                .iter()
                .flat_map(|affected_stack| affected_stack.environments.clone())
                .collect();
            affected_stacks = chosen
                .into_iter()
                .map(|at| affected_stacks[at].clone())
                .collect();
        }
        if manifest.applies() {
            let note = |id| {
                format!(
                    "`{id}` is confirmed as gone. Nothing was destroyed, and it is no longer tracked."
                )
            };
            manifest
                .notes
                .extend(released.iter().map(note).map(Safe::from_input));
            manifest.notes.extend(lost_notes(apply_history, baseline));
            manifest
                .notes
                .extend(queue_notes(&manifest.run, apply_history));
            manifest.vanished = vanished;
            manifest.apply_history =
                (selectors.is_empty() || !confirmed.is_empty()).then(|| apply_history.clone());
        }
        Ok(affected_stacks)
    }
}

fn refuse_to_plan(
    manifest: &mut Manifest,
    restriction: Restriction,
    affected_stacks: &[AffectedStack],
) {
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
    manifest
        .notes
        .extend(affected_stacks.iter().map(|affected_stack| {
            Safe::from_input(format!(
                "`{}` is affected: {}.",
                affected_stack.id, affected_stack.reason
            ))
        }));
}

fn passed_over_note(apply_history: &ApplyHistory) -> Option<Safe> {
    let mut named: Vec<_> = apply_history
        .passed_over
        .iter()
        .take(DEPLOYMENTS_NAMED)
        .map(|id| format!("deployment {id}"))
        .collect();
    let more = apply_history.passed_over.len() - named.len();
    named.extend((more > 0).then(|| format!("{more} more")));
    (!named.is_empty()).then(|| {
        Safe::from_input(format!(
            "Every stack is planned, because no run of this pipeline vouches for these records: {}. Their proof may have expired, an earlier release may have written them, or they may be false.",
            named.join(", ")
        ))
    })
}

fn lost_notes(apply_history: &ApplyHistory, baseline: &Baseline) -> Vec<Safe> {
    let lost = apply_history
        .commits()
        .into_iter()
        .filter(|commit| !baseline.snapshots.contains_key(*commit));
    let note = |commit: &CommitId| {
        format!(
            "Commit {commit:.7} was applied, but is no longer in the branch's history. Any stack that only it had is not tracked."
        )
    };
    lost.map(note).map(Safe::from_input).collect()
}

fn queue_notes(run: &Run, apply_history: &ApplyHistory) -> Vec<Safe> {
    let older: BTreeSet<_> = apply_history
        .open
        .iter()
        .filter(|open| open.is_running)
        .map(|open| open.started.run)
        .collect();
    let note = |id| {
        format!(
            "An earlier run has not ended, and may hold the apply queue until it is approved, rejected or cancelled: {}",
            Run { id, ..run.clone() }.url()
        )
    };
    older.into_iter().map(note).map(Safe::from_input).collect()
}
