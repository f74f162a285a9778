//! The pipeline's jobs, with the model in place of their input and output.

use std::collections::BTreeMap;

use serde_json::json;
use yiac_github::{Event, Payload, Protection};
use yiac_plan::{Plan, Secrets, StackReport, Stage, Status};

use super::git::Checkout;
use super::world::{Artifact, Flow, Next, ROGUE, WORKFLOW, World, guard, sha, snapshot};
use crate::*;

/// What a failed apply leaves in the cloud.
const HALF_APPLIED: u8 = 99;

impl World {
    fn plan(&self, stack: &AffectedStack, commit: usize) -> StackReport {
        assert_ne!(stack.id.as_str(), ROGUE, "unreviewed code was run");
        let (before, after) = (
            self.cloud.get(&stack.id),
            self.commits[commit].get(&stack.id),
        );
        let action = if before == after { "no-op" } else { "update" };
        let change =
            json!({ "actions": [action], "before": { "v": before }, "after": { "v": after } });
        let json =
            json!({ "resource_changes": [{ "address": "t.a", "change": change }] }).to_string();
        let mut report = StackReport {
            state: format!("local:{}", stack.id),
            ..StackReport::new(&stack.id)
        };
        report.planned(
            Plan::read(&json, &mut Secrets::default()).unwrap().changes,
            Vec::new(),
        );
        report
    }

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
                trust
                    .witnesses
                    .insert(id, self.run(id).map(|run| Witness { run, proofs }));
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
        (flow.manifest, flow.wave, flow.apply_batches) = (Artifact::of(&manifest), 0, Vec::new());
        flow.open_manifest();
    }

    fn review(&mut self, flow: &mut Flow, manifest: &Manifest) {
        let mut wave = Wave::new(manifest, &flow.results, flow.wave);
        let mut ticket = wave.issue_ticket(&flow.run, &safeguards(flow), &[]);
        for started in started_records(flow.run.id, &flow.run.commit, &wave.changing()) {
            let environment = started.environment.clone();
            let id = self.store(Record::Started(started).payload(), Some(flow.run.id));
            ticket.started.push(OwnRecord { id, environment });
        }
        (flow.ticket, flow.apply_batches, flow.shown) = (
            Artifact::of(&ticket),
            ticket.apply_batches.clone(),
            ticket.stacks.clone(),
        );
        flow.results.push(ticket);
    }

    fn check(
        &mut self,
        flow: &mut Flow,
        manifest: &Manifest,
        asked: &ApplyBatch,
        is_approved: bool,
    ) {
        if is_approved {
            flow.approvals
                .entry(asked.environment.clone())
                .or_default()
                .push("reviewer".into());
            let shown = flow
                .shown
                .iter()
                .filter(|stack| asked.stacks.contains_key(&stack.id));
            flow.consent.extend(
                shown.map(|stack| (flow.run.attempt, stack.id.clone(), stack.digest.clone())),
            );
        }
        let Ok((ticket, batch)) = open_ticket(
            Some(&flow.ticket.bytes),
            &flow.ticket.hash,
            &asked.key,
            &flow.run,
        ) else {
            self.refusals += 1;
            return;
        };
        let checks = ApplyChecks {
            safeguards: safeguards(flow),
            own: snapshot(&self.commits[flow.commit]),
            tip: snapshot(self.head()),
        };
        for approved in ticket
            .stacks
            .iter()
            .filter(|stack| batch.stacks.contains_key(&stack.id))
        {
            let stack = manifest
                .affected_stacks
                .iter()
                .find(|stack| stack.id == approved.id)
                .unwrap();
            let now = self.plan(stack, flow.commit);
            let verdict = checks
                .permit(stack, &batch, &now.state)
                .and_then(|permit| permit.clear(approved, &now));
            self.refusals += usize::from(verdict.is_err());
            let status = match verdict {
                Ok(Some(_)) => {
                    flow.cleared.push(now);
                    continue;
                }
                Ok(None) => now.status,
                Err(_) => Status::Blocked,
            };
            let reports = vec![StackReport { status, ..now }];
            flow.results
                .push(JobResult::new(&flow.run, JobKind::Apply, reports));
        }
    }

    fn mutate(&mut self, flow: &mut Flow, mut report: StackReport, succeeds: bool) {
        let (id, wanted) = (
            report.id.clone(),
            self.commits[flow.commit].get(&report.id).copied(),
        );
        let consent = (flow.run.attempt, id.clone(), report.digest.clone());
        assert!(flow.consent.contains(&consent), "unapproved apply of {id}");
        let reached = self.reached.entry(id.clone()).or_default();
        let follows = self
            .tips
            .iter()
            .find(|tip| **tip >= *reached && self.commits[**tip].get(&id).copied() == wanted);
        *reached = flow
            .commit
            .max(*follows.unwrap_or_else(|| panic!("{id} was rolled back")));
        match wanted
            .filter(|_| succeeds)
            .or((!succeeds).then_some(HALF_APPLIED))
        {
            Some(version) => self.cloud.insert(id, version),
            None => self.cloud.remove(&id),
        };
        self.applies += 1;
        report.status = if succeeds {
            Status::Applied
        } else {
            Status::Failed
        };
        flow.results
            .push(JobResult::new(&flow.run, JobKind::Apply, vec![report]));
    }

    fn record(&mut self, flow: &mut Flow, manifest: &Manifest) {
        let conclusion = Conclusion::new(manifest, flow.results.clone(), &flow.run, Stage::Apply);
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
            .any(|flow| matches!(flow.next, Next::Mutate(at) if flow.apply_batches[at].environment == environment))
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
            (Next::Mutate(at), _) => {
                std::mem::take(&mut flow.cleared)
                    .into_iter()
                    .for_each(|it| self.mutate(&mut flow, it, !mishap()));
                Next::Check(at + 1)
            }
            // Every other job fails without a true manifest.
            (_, None) | (Next::Ended, _) => Next::Ended,
            (Next::Plan, Some(manifest))
                if manifest
                    .affected_stacks
                    .iter()
                    .all(|stack| stack.wave < flow.wave) =>
            {
                Next::Record
            }
            (Next::Plan, Some(manifest)) => {
                let survivors = manifest
                    .affected_stacks
                    .iter()
                    .filter(|stack| stack.wave == flow.wave && !mishap());
                let reports = survivors
                    .map(|stack| self.plan(stack, flow.commit))
                    .collect();
                flow.results
                    .push(JobResult::new(&flow.run, JobKind::Plan, reports));
                Next::Review
            }
            (Next::Review, Some(manifest)) => {
                self.review(&mut flow, &manifest);
                Next::Check(0)
            }
            (Next::Check(at), Some(manifest)) => match flow.apply_batches.get(at).cloned() {
                None => {
                    flow.wave += 1;
                    Next::Plan
                }
                Some(batch) if self.is_queued(&batch.environment) => Next::Check(at),
                // Rejected.
                Some(_) if mishap() => Next::Check(at + 1),
                // Approved, or else bypassed by an administrator.
                Some(batch) => {
                    self.check(&mut flow, &manifest, &batch, !mishap());
                    Next::Mutate(at)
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

fn safeguards(flow: &Flow) -> Safeguards {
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
