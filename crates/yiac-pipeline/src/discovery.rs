//! Turns what a run is compared with into its manifest: which stacks it plans, in which order and jobs.

use std::collections::{BTreeMap, BTreeSet};

use yiac_config::Approval;
use yiac_error::Error;
use yiac_github::Event;
use yiac_plan::{Diagram, Problem, Safe};
use yiac_types::{CommitId, StackId};

use crate::batches::add_batches;
use crate::notes::{lost_notes, passed_over_note, queue_notes};
use crate::schedule::order;
use crate::vanished::vanished;
use crate::{
    AffectedStack, ApplyHistory, Applying, Baseline, Guard, Manifest, Purpose, Reason, Restriction,
    Snapshot, Standing, Trigger, find_affected, matching,
};

/// What the records say, and the commits that they name.
pub struct Recorded {
    pub history: ApplyHistory,
    pub baseline: Baseline,
    /// The stacks whose apply job was killed, each with that job's run.
    pub killed: BTreeMap<StackId, u64>,
}

impl Recorded {
    /// The commits after which to look for the pull requests that showed this run's plans. `None` stands for the start
    /// of the history.
    pub fn merged_since(&self, trigger: &Trigger) -> BTreeSet<Option<&CommitId>> {
        let mut starts: BTreeSet<_> = self.baseline.loaded_bases().into_iter().map(Some).collect();
        // A selector may confirm a stack that vanished before any base.
        if starts.is_empty() || !trigger.selectors.is_empty() {
            starts.insert(None);
        }
        starts
    }
}

pub enum ComparedWith {
    /// For a change that is not on the default branch yet.
    MergeBase {
        baseline: Baseline,
        /// Present only if [`Discovery::needs_records`].
        recorded: Option<Recorded>,
    },
    /// For a run of the default branch.
    LastApply {
        recorded: Recorded,
        standing: Standing,
    },
}

pub struct Discovery<'a> {
    pub trigger: &'a Trigger,
    pub head: &'a Snapshot,
    /// What today's settings ask of a new stack in an environment.
    pub guard_today: &'a dyn Fn(&str) -> Option<Guard>,
}

impl Discovery<'_> {
    /// Whether the records matter to a pull request. They do if an apply job was killed, which its comment must say.
    /// They also do with `approval: pull-request`, where an unapplied stack can only be approved in the next pull
    /// request.
    pub fn needs_records(&self, unfinished: &[Applying]) -> bool {
        let is_approved_by_pull = self
            .head
            .values()
            .any(|stack| stack.guard.approval == Approval::PullRequest);
        is_approved_by_pull || !unfinished.is_empty()
    }

    /// Fills in a manifest that has its run, purpose, platform and default runner.
    pub fn lay_out(&self, manifest: &mut Manifest, compared: ComparedWith) -> Result<(), Error> {
        manifest.environments = self
            .head
            .values()
            .map(|stack| stack.environment.clone())
            .collect();
        let (mut affected, baseline) = match compared {
            ComparedWith::MergeBase { baseline, recorded } => {
                (self.proposed(&baseline, recorded.as_ref()), baseline)
            }
            ComparedWith::LastApply {
                standing: Standing::Superseded,
                ..
            } => {
                manifest.notes.push(Safe::literal(
                    "This run is superseded by a run of a later commit, so it does nothing.",
                ));
                return Ok(());
            }
            ComparedWith::LastApply {
                mut recorded,
                standing,
            } => {
                let affected = self.applied(manifest, &mut recorded)?;
                // Hints may stand for applies of later commits, which this run cannot judge. Its record would end them.
                manifest
                    .apply_history
                    .take_if(|history| standing == Standing::Behind && history.rests_on_hints());
                (affected, recorded.baseline)
            }
        };
        if let Some(restriction) = self.trigger.restriction().filter(|_| !affected.is_empty()) {
            refuse_to_plan(manifest, restriction, &affected);
            return Ok(());
        }
        // A pull request plans all at once, but shows the order that its merge will have.
        let mut ordered = affected.clone();
        order(&mut ordered, self.head, &baseline);
        if manifest.purpose != Purpose::Scan {
            let pairs = ordered.iter().flat_map(|stack| {
                stack
                    .needs
                    .iter()
                    .map(|need| (&*affected[*need].id, &*stack.id))
            });
            manifest.order = Diagram::small(pairs);
        }
        if manifest.applies() {
            affected = ordered;
        }
        add_batches(
            &mut manifest.batches,
            1,
            &affected,
            &manifest.default_runner,
        );
        for stack in &affected {
            tracing::debug!("{} is affected: {}", stack.id, stack.reason);
        }
        manifest.affected_stacks = affected;
        Ok(())
    }

    /// The affected stacks. A deleted one is guarded by the stricter of its old settings and today's.
    fn find_guarded(&self, baseline: &Baseline, all: Option<&Reason>) -> Vec<AffectedStack> {
        let mut affected = find_affected(self.head, baseline, all);
        for stack in affected
            .iter_mut()
            .filter(|stack| stack.deleted_at.is_some())
        {
            stack.guard = stack
                .guard
                .or_stricter((self.guard_today)(&stack.environments[0]));
        }
        affected
    }

    /// The stacks that a change affects, and the unapplied ones that need its approval.
    fn proposed(&self, baseline: &Baseline, recorded: Option<&Recorded>) -> Vec<AffectedStack> {
        let mut affected = self.find_guarded(baseline, None);
        let Some(recorded) = recorded else {
            return affected;
        };
        let unapplied = self.find_guarded(&recorded.baseline, None);
        affected.extend(
            unapplied
                .into_iter()
                .filter(|stack| stack.guard.approval == Approval::PullRequest),
        );
        affected.sort_by(|a, b| a.id.cmp(&b.id));
        affected.dedup_by(|later, first| later.id == first.id);
        for stack in &mut affected {
            stack.killed_in = recorded.killed.get(&stack.id).copied();
        }
        affected
    }

    /// The stacks that differ from what was last applied. What the records say of the run goes in the manifest.
    fn applied(
        &self,
        manifest: &mut Manifest,
        recorded: &mut Recorded,
    ) -> Result<Vec<AffectedStack>, Error> {
        let Recorded {
            history,
            baseline,
            killed,
        } = recorded;
        manifest.notes.extend(passed_over_note(history));
        if manifest.purpose == Purpose::Scan {
            return Ok(self.find_guarded(baseline, Some(&Reason::Scan)));
        }
        let all = (self.trigger.event == Event::Manual).then_some(&Reason::Manual);
        let selectors = if all.is_some() {
            &self.trigger.selectors[..]
        } else {
            &[]
        };
        let mut affected = self.find_guarded(baseline, all);
        let mut vanished = vanished(&history.leads, self.head, baseline, &affected);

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
            affected = self.find_guarded(baseline, all);
        }
        let is_affected =
            |affected: &[AffectedStack], id: &StackId| affected.iter().any(|stack| stack.id == *id);
        // No reviewed commit is known to have had these, so there is nothing to plan for them.
        let released = Vec::from_iter(
            confirmed
                .iter()
                .filter(|it| !is_affected(&affected, &it.stack))
                .map(|it| &it.stack),
        );
        vanished.retain(|it| {
            is_affected(&affected, &it.stack)
                || (is_gone(&it.stack) && !released.contains(&&it.stack))
        });
        for stack in &mut affected {
            stack.killed_in = killed.get(&stack.id).copied();
            // A stack whose state moved meanwhile must not be planned against an empty one.
            let moved = vanished
                .iter()
                .find(|it| it.stack == stack.id && !is_gone(&it.stack));
            stack.previous_location = stack
                .previous_location
                .take()
                .or_else(|| moved?.previous_location(baseline));
        }
        manifest.errors.extend(
            vanished
                .iter()
                .filter(|it| !is_affected(&affected, &it.stack))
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
                &affected
                    .iter()
                    .map(|stack| stack.id.as_str())
                    .collect::<Vec<_>>(),
            )?;
            manifest.left_out = affected
                .iter()
                .flat_map(|stack| stack.environments.clone())
                .collect();
            affected = chosen.into_iter().map(|at| affected[at].clone()).collect();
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
            manifest.notes.extend(lost_notes(history, baseline));
            manifest.notes.extend(queue_notes(&manifest.run, history));
            manifest.vanished = vanished;
            manifest.apply_history =
                (selectors.is_empty() || !confirmed.is_empty()).then(|| history.clone());
        }
        Ok(affected)
    }
}

fn refuse_to_plan(manifest: &mut Manifest, restriction: Restriction, affected: &[AffectedStack]) {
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
    manifest.notes.extend(
        affected.iter().map(|stack| {
            Safe::from_input(format!("`{}` is affected: {}.", stack.id, stack.reason))
        }),
    );
}
