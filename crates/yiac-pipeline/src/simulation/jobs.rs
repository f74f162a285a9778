//! The pipeline's jobs, with the model in place of their input and output.

use std::collections::BTreeMap;

use yiac_github::{Event, Payload, Protection};
use yiac_plan::{Stage, Status};

use super::git::Checkout;
use super::world::{Artifact, Flow, Next, WORKFLOW, World, guard, sha, snapshot};
use crate::*;

impl World {
    /// Reads no more records, and asks about no more runs, than the apply history says that it needs.
    fn read_records(&self, flow: &Flow) -> (ApplyHistory, Trust) {
        let mut trust = Trust {
            own: flow.run.clone(),
            workflow: Some(WORKFLOW),
            default_branch: "main".into(),
            tips: self.tips.iter().rev().map(|tip| sha(*tip)).collect(),
            witnesses: BTreeMap::new(),
        };
        let mut count = 0;
        loop {
            let reading = ApplyHistory::read(&self.records[..count], &trust).unwrap();
            if let Some(id) = reading.unasked {
                let proofs = self.proofs.get(&id).cloned().unwrap_or_default();
                trust.witnesses.insert(
                    id,
                    self.run(id).map(|run| Witness {
                        run,
                        proofs,
                        has_artifacts: true,
                    }),
                );
            } else if reading.reach != Reach::Whole && count < self.records.len() {
                count = self.records.len().min(count + 3);
            } else {
                let mut history = reading.history;
                if history.last.is_none() {
                    let runs: Vec<_> = (0..self.run_count())
                        .rev()
                        .filter_map(|id| self.run(id))
                        .collect();
                    history.follow_runs(&runs, &trust);
                }
                return (history, trust);
            }
        }
    }

    fn discover(&self, flow: &mut Flow) {
        let (history, trust) = self.read_records(flow);
        let checkout = Checkout {
            world: self,
            head: flow.commit,
        };
        let head = snapshot(&self.commits[flow.commit]);
        let tip = sha(self.commits.len() - 1);
        let standing = Standing::find(&checkout, &history, &flow.run.commit, &tip).unwrap();
        let recorded = Recorded {
            baseline: Baseline::at_last_apply(&checkout, &history, &trust, &head, "").unwrap(),
            history,
            killed: BTreeMap::new(),
        };
        let trigger = Trigger {
            event: if flow.selectors.is_empty() {
                Event::Push
            } else {
                Event::Manual
            },
            payload: Payload::default(),
            reference: "refs/heads/main".into(),
            repository: String::new(),
            actor: String::new(),
            mode: Mode::Apply,
            selectors: flow.selectors.clone(),
        };

        let discovery = Discovery {
            trigger: &trigger,
            head: &head,
            guard_today: &|environment| Some(guard(environment)),
        };
        let mut manifest = Manifest {
            run: flow.run.clone(),
            purpose: Purpose::Apply,
            ..Manifest::default()
        };
        let compared = ComparedWith::LastApply { recorded, standing };
        discovery.lay_out(&mut manifest, compared).unwrap();
        (flow.manifest, flow.round, flow.apply_batches) = (Artifact::of(&manifest), 0, Vec::new());
        flow.plans = manifest.batches;
        flow.open_manifest();
    }

    /// Gives each stack of the round's batches its plan, unless its job dies.
    fn plan_round(&self, flow: &mut Flow, manifest: &Manifest, mishap: &mut dyn FnMut() -> bool) {
        flow.round += 1;
        let ticket = read_ticket(Some(&flow.ticket.bytes), &flow.ticket.hash);
        for batch in std::mem::take(&mut flow.plans) {
            let due = match &ticket {
                _ if batch.round == 1 => {
                    let stacks = manifest.affected_stacks.iter();
                    stacks.filter(|it| batch.stacks.contains(&it.id)).collect()
                }
                Ok(ticket) => Replan::new(manifest, &flow.results, ticket, &batch).due,
                Err(_) => continue,
            };
            let survivors = due.into_iter().filter(|_| !mishap());
            let reports: Vec<_> = survivors.map(|it| self.plan(it, flow.commit).0).collect();
            flow.outdated
                .retain(|id| reports.iter().all(|it| it.id != *id));
            let result = JobResult::new(&flow.run, batch.round, JobKind::Plan, reports);
            flow.results.push(result);
        }
    }

    fn review(&mut self, flow: &mut Flow, manifest: &Manifest) {
        let mut round = Round::new(manifest, &flow.results, flow.round);
        let mut ticket = round.issue_ticket(&flow.run, &safeguards(flow), &[]);
        for started in started_records(flow.run.id, &flow.run.commit, &round.written()) {
            let environment = started.environment.clone();
            let id = self.store(Record::Started(started).payload(), Some(flow.run.id));
            ticket.started.push(OwnRecord { id, environment });
        }
        flow.shown = round.shown();
        flow.ticket = Artifact::of(&ticket);
        flow.apply_batches = ticket.apply_batches.clone();
        flow.plans = ticket.replans.clone();
        flow.results.push(ticket);
    }

    fn record(&mut self, flow: &mut Flow, manifest: &Manifest) {
        let conclusion = Conclusion::new(manifest, flow.results.clone(), &flow.run, Stage::Apply);
        for report in &conclusion.report.stacks {
            assert!(
                report.status != Status::Unchanged || !flow.outdated.contains(&report.id),
                "{} is reported as unchanged, going by an old value",
                report.id
            );
            let was_tried = flow.tried.contains(&(flow.run.attempt, report.id.clone()));
            assert!(
                !was_tried || matches!(report.status, Status::Applied | Status::Failed),
                "{} was changed, but is reported as {}",
                report.id,
                report.status.word()
            );
        }
        conclusion
            .record()
            .into_iter()
            .for_each(|record| _ = self.store(record.payload(), Some(flow.run.id)));
        flow.has_passed = conclusion.report.worst().is_in_sync();
    }

    /// Whether another run's apply job holds this environment's queue.
    fn is_queued(&self, environment: &str) -> bool {
        self.flows
            .iter()
            .any(|flow| matches!(flow.next, Next::Turn(at) if flow.apply_batches[at].environment == environment))
    }

    /// Runs one job of one workflow. `mishap` decides each thing that can go wrong.
    pub fn advance(&mut self, at: usize, mishap: &mut dyn FnMut() -> bool) {
        if self.flows[at].next == Next::Ended {
            return;
        }
        let mut flow = self.flows.remove(at);
        flow.next = match (flow.next, flow.opened.clone()) {
            (Next::Discover, _) => {
                self.discover(&mut flow);
                Next::Plan
            }
            // Every other job fails without a true manifest.
            (_, None) | (Next::Ended, _) => Next::Ended,
            (Next::Turn(at), Some(manifest)) => {
                match self.take_turn(&mut flow, &manifest, at, mishap) {
                    true => Next::Turn(at),
                    false => Next::Check(at + 1),
                }
            }
            (Next::Plan, _) if flow.plans.is_empty() => Next::Record,
            (Next::Plan, Some(manifest)) => {
                self.plan_round(&mut flow, &manifest, mishap);
                Next::Review
            }
            (Next::Review, Some(manifest)) => {
                self.review(&mut flow, &manifest);
                Next::Check(0)
            }
            (Next::Check(at), Some(_)) => match flow.apply_batches.get(at).cloned() {
                None => Next::Plan,
                Some(batch) if self.is_queued(&batch.environment) => Next::Check(at),
                // Rejected.
                Some(_) if mishap() => Next::Check(at + 1),
                // Approved, or else bypassed by an administrator.
                Some(batch) => {
                    self.begin_job(&mut flow, &batch, !mishap());
                    Next::Turn(at)
                }
            },
            (Next::Record, Some(manifest)) => {
                self.record(&mut flow, &manifest);
                Next::Ended
            }
        };
        self.flows.insert(at, flow);
        self.touch(at);
    }
}

pub fn safeguards(flow: &Flow) -> Safeguards {
    let protected = |name: &str| {
        let protection = Protection {
            reviewers: 1,
            admits: Some(vec!["main".into()]),
            ..Protection::default()
        };
        let approvals = flow.approvals.get(name).cloned().unwrap_or_default();
        (
            name.to_owned(),
            Ok(GithubEnvironment {
                protection: Some(protection),
                approvals,
            }),
        )
    };
    let environments = ["x/dev", "x/prod"].map(protected).into();
    Safeguards {
        default_branch: "main".into(),
        environments,
        requires_review: Ok(true),
    }
}
