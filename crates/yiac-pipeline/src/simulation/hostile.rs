//! Someone who can push a branch or a tag, and so run a workflow of their own, and whose code runs in plan jobs.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};
use yiac_config::Approval;
use yiac_types::{CommitId, EnvironmentId, StackId};

use super::world::{Artifact, ROGUE, STACKS, WORKFLOW, World, environment, sha};
use crate::{Base, Complete, JobResult, Manifest, Record, Started};

impl World {
    pub fn attack(&mut self, rng: &mut Rng) {
        let at = self.flows.len() - 1 - rng.usize(..self.flows.len().min(3));
        match rng.u8(..10) {
            0..6 => self.forge_record(rng),
            6 if !self.records.is_empty() => {
                let old = self.records[rng.usize(..self.records.len())]
                    .payload
                    .clone();
                self.store(old, None);
            }
            // Artifacts are deleted, or all expire.
            7 if rng.bool() => _ = self.proofs.remove(&self.flows[at].run.id),
            7 => self.proofs.clear(),
            8 => self.replace_manifest(at),
            _ => self.replace_ticket(at),
        }
    }

    fn forge_record(&mut self, rng: &mut Rng) {
        let at = if rng.bool() {
            self.commits.len() - 1
        } else {
            rng.usize(..self.commits.len())
        };
        let commit = [
            sha(at),
            sha(at),
            sha(at),
            CommitId::new("HEAD"),
            CommitId::new(&sha(at)[30..]),
        ][rng.usize(..5)]
        .clone();
        // A run of their own can vouch for anything. At a reviewed commit, though, our workflow is not theirs to write.
        let own_run = match rng.u8(..5) {
            0 => Some(self.add_run(WORKFLOW, "push", "theirs", at)),
            1 => Some(self.add_run(WORKFLOW, "pull_request", "main", at)),
            2 => Some(self.add_run(WORKFLOW + 1, "workflow_dispatch", "main", at)),
            // Started by a tag that is called `main`.
            3 if !self.tips.contains(&at) => Some(self.add_run(WORKFLOW, "push", "main", at)),
            _ => None,
        };
        own_run.into_iter().for_each(|run| self.end_run(run, true));
        let run = own_run.unwrap_or(self.run_count() - rng.u64(..self.run_count().min(4)));
        let record = if rng.bool() {
            let stack = [ROGUE, STACKS[rng.usize(..STACKS.len())]][rng.usize(..2)];
            Record::Started(Started {
                run,
                commit,
                environment: environment(stack),
                stacks: vec![StackId::new(stack)],
            })
        } else {
            let base = Base {
                commit: commit.clone(),
                platform: String::new(),
            };
            let bases = ["x/dev", "x/prod"]
                .map(|name| (EnvironmentId::new(name), base.clone()))
                .into();
            Record::Complete(Complete {
                run,
                commit,
                bases,
                seen: self.records.len() as u64,
                ..Complete::default()
            })
        };
        let mut payload: Value = record.payload();
        payload["format"] = json!([1, 2, 2, 3][rng.usize(..4)]);
        self.store(payload, own_run);
    }

    /// Asks for no approval, or has the run settle its environments with no affected stack.
    fn replace_manifest(&mut self, at: usize) {
        let flow = &mut self.flows[at];
        let Ok(mut manifest) = serde_json::from_slice::<Manifest>(&flow.manifest.bytes) else {
            return;
        };
        manifest
            .affected_stacks
            .iter_mut()
            .for_each(|stack| stack.guard.approval = Approval::None);
        if at.is_multiple_of(2) {
            (manifest.affected_stacks, manifest.left_out) = (Vec::new(), BTreeSet::new());
        }
        flow.manifest.bytes = Artifact::of(&manifest).bytes;
        flow.open_manifest();
    }

    /// Makes an earlier approval count again.
    fn replace_ticket(&mut self, at: usize) {
        let flow = &mut self.flows[at];
        let Ok(mut ticket) = serde_json::from_slice::<JobResult>(&flow.ticket.bytes) else {
            return;
        };
        ticket.run = flow.run.clone();
        ticket
            .apply_batches
            .iter_mut()
            .for_each(|batch| batch.earlier_approvals.clear());
        flow.ticket.bytes = Artifact::of(&ticket).bytes;
    }
}
