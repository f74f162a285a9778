//! An apply job in the model, a step at a time, so that anything may happen between its turns.

use yiac_plan::{StackReport, Status};
use yiac_types::StackId;

use super::jobs::safeguards;
use super::world::{Flow, World, snapshot, upstream};
use crate::*;

impl World {
    pub fn begin_job(&mut self, flow: &mut Flow, asked: &ApplyBatch, is_approved: bool) {
        if is_approved {
            let approvals = flow.approvals.entry(asked.environment.clone());
            approvals.or_default().push("reviewer".into());
            let shown = flow
                .shown
                .iter()
                .filter(|it| asked.stacks.contains_key(&it.id));
            flow.consent
                .extend(shown.map(|it| (flow.run.attempt, it.id.clone(), it.digest.clone())));
        }
        let opened = open_ticket(
            Some(&flow.ticket.bytes),
            &flow.ticket.hash,
            &asked.key,
            &flow.run,
        );
        self.refusals += usize::from(opened.is_err());
        flow.job = opened.ok().map(|(ticket, _)| {
            let result = JobResult::new(&flow.run, ticket.round, JobKind::Apply, Vec::new());
            (ticket, result)
        });
    }

    /// Says whether the job of the batch at `at` has more to do.
    pub fn take_turn(
        &mut self,
        flow: &mut Flow,
        manifest: &Manifest,
        at: usize,
        mishap: &mut dyn FnMut() -> bool,
    ) -> bool {
        let Some((ticket, mut result)) = flow.job.take() else {
            return false;
        };
        let turns = ApplyTurns {
            manifest,
            ticket: &ticket,
            batch: &ticket.apply_batches[at],
        };
        let due = turns.next(&result);
        if due.is_empty() {
            let plans = turns.finish(&mut result);
            if !plans.is_empty() {
                (flow.plans, self.surprises) = (plans, self.surprises + 1);
            }
            flow.results.push(result);
            return false;
        }
        if flow.cleared.is_empty() {
            self.check(flow, &turns, due, &mut result);
        } else {
            self.shared += usize::from(result.stacks.iter().any(|it| it.status == Status::Applied));
            for (mut report, input) in std::mem::take(&mut flow.cleared) {
                let id = report.id.clone();
                self.assert_may_apply(flow, manifest, &report, &result);
                let before = self.exported.get(&id).copied();
                let wanted = self.commits[flow.commit].get(&id).copied();
                report.status = Status::Failed;
                if self.apply(&id, wanted, input, mishap) {
                    report.status = Status::Applied;
                    let is_unmoved = before == self.exported.get(&id).copied();
                    turns.confirm_readers(&mut result, &id, |_| is_unmoved);
                    let code = &self.commits[flow.commit];
                    let readers = code.keys().filter(|it| upstream(it, code) == Some(&id));
                    flow.outdated
                        .extend(readers.filter(|_| !is_unmoved).cloned());
                }
                result.stacks.push(report);
            }
        }
        // A job that is killed may or may not leave what it has written so far.
        if !mishap() {
            flow.results.push(result.clone());
        }
        flow.job = Some((ticket, result));
        true
    }

    fn check(
        &mut self,
        flow: &mut Flow,
        turns: &ApplyTurns,
        due: Vec<Turn>,
        result: &mut JobResult,
    ) {
        let checks = ApplyChecks {
            safeguards: safeguards(flow),
            own: snapshot(&self.commits[flow.commit]),
            tip: snapshot(self.head()),
        };
        for turn in due {
            let (now, input) = self.plan(turn.stack, flow.commit);
            flow.outdated.remove(&now.id);
            let permit = checks.permit(turn.stack, turns.batch, &now.state);
            if let Some(waiting) = turn.put_off(&now).filter(|_| permit.is_ok()) {
                result.stacks.push(waiting);
                continue;
            }
            match permit.and_then(|permit| permit.clear(turn.approved, &now)) {
                Ok(Some(_)) => flow.cleared.push((now, input)),
                Ok(None) => result.stacks.push(now),
                Err(_) => {
                    self.refusals += 1;
                    let status = Status::Blocked;
                    result.stacks.push(StackReport { status, ..now });
                }
            }
        }
    }

    fn assert_may_apply(
        &mut self,
        flow: &mut Flow,
        manifest: &Manifest,
        report: &StackReport,
        own: &JobResult,
    ) {
        let (id, attempt) = (&report.id, flow.run.attempt);
        let consent = (attempt, id.clone(), report.digest.clone());
        assert!(flow.consent.contains(&consent), "unapproved apply of {id}");
        assert!(
            flow.tried.insert((attempt, id.clone())),
            "{id} was applied twice"
        );

        let wanted = self.commits[flow.commit].get(id);
        let reached = self.reached.entry(id.clone()).or_default();
        let follows = self
            .tips
            .iter()
            .find(|tip| **tip >= *reached && self.commits[**tip].get(id) == wanted);
        *reached = flow
            .commit
            .max(*follows.unwrap_or_else(|| panic!("{id} was rolled back")));

        let was_in_sync = |need: &StackId| {
            let mut said = flow.results.iter().chain([own]).flat_map(|it| &it.stacks);
            said.any(|it| it.id == *need && it.status.is_in_sync())
        };
        let stacks = &manifest.affected_stacks;
        let mut pending = stacks.iter().find(|it| it.id == *id).unwrap().needs.clone();
        while let Some(need) = pending.pop().map(|at| &stacks[at]) {
            assert!(was_in_sync(&need.id), "{id} was applied before {}", need.id);
            pending.extend(&need.needs);
        }
    }
}
