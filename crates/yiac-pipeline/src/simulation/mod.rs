//! Plays seeded random histories against the real decisions. Only git, GitHub and the cloud are modelled.
//!
//! Whatever happens, nothing applies unapproved, no unreviewed commit is loaded, and no stack is skipped or lost, and
//! no reader is left with an old value.

mod apply_job;
mod cloud;
mod comments;
mod git;
mod hostile;
mod jobs;
mod world;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use yiac_types::StackId;

use world::{Merge, Next, STACKS, World, upstream};

const HISTORIES: u64 = 200;

impl World {
    fn happen(&mut self, rng: &mut Rng) {
        let at = self.flows.len() - 1 - rng.usize(..self.flows.len().min(4));
        let (mut head, style) = (
            self.head().clone(),
            [Merge::Squash, Merge::Commit, Merge::Rebase][rng.usize(..3)],
        );
        let flow = &mut self.flows[at];
        match rng.u8(..60) {
            0..3 => {
                for _ in 0..rng.usize(1..4) {
                    let id = StackId::new(STACKS[rng.usize(..STACKS.len())]);
                    _ = if rng.u8(..4) == 0 {
                        head.remove(&id)
                    } else {
                        head.insert(id, rng.u8(..3))
                    };
                }
                self.merge(head, style);
            }
            3..5 => {
                let reverted = self.tips[self.tips.len().saturating_sub(rng.usize(2..4))];
                self.merge(self.commits[reverted].clone(), style);
            }
            // Cancelled, with or without its last job.
            5 if flow.next != Next::Ended => {
                flow.cleared.clear();
                flow.next = if rng.bool() && flow.next != Next::Discover {
                    Next::Record
                } else {
                    Next::Ended
                };
                self.touch(at);
            }
            6..9 if flow.next == Next::Ended => self.rerun(
                at,
                [Next::Discover, Next::Review, Next::Check(0), Next::Record][rng.usize(..4)],
            ),
            _ => self.advance(at, &mut || rng.u8(..8) == 0),
        }
    }

    /// Merges a change to no stack, and lets every run go well.
    fn merge_nothing(&mut self) {
        self.merge(self.head().clone(), Merge::Squash);
        self.finish_all();
    }

    /// Gives how many stacks a person had to confirm.
    fn converge(&mut self) -> usize {
        self.finish_all();
        self.merge_nothing();
        let (head, manifest) = (self.head().clone(), self.last_manifest());
        let named: Vec<_> = manifest
            .vanished
            .iter()
            .map(|it| it.stack.clone())
            .collect();
        assert_eq!(
            manifest.errors.len(),
            named.len(),
            "each vanished stack fails the run"
        );
        for (id, version) in &head {
            assert_eq!(self.cloud.get(id), Some(version), "{id} was skipped");
            if let Some(upstream) = upstream(id, &head) {
                assert_eq!(
                    self.consumed.get(id),
                    self.exported.get(upstream),
                    "{id} has an old value"
                );
            }
        }
        for id in self.cloud.keys().filter(|id| !head.contains_key(*id)) {
            assert!(named.contains(id), "{id} was lost");
        }
        if !named.is_empty() {
            self.start(named.iter().map(StackId::to_string).collect());
            self.finish_all();
            self.merge_nothing();
        }
        assert_eq!(self.cloud, head, "what is confirmed is destroyed");
        self.merge_nothing();
        let manifest = self.last_manifest();
        assert!(
            manifest.affected_stacks.is_empty() && manifest.errors.is_empty(),
            "nothing is left to do"
        );
        named.len()
    }
}

/// Gives the number of applies, refused applies, confirmed stacks, applies that shared a job with one that they
/// needed, and surprises. One event in `calm` is hostile, if any is.
fn play(calm: Option<u8>) -> [usize; 5] {
    let mut totals = [0; 5];
    for seed in 0..HISTORIES {
        let (mut world, mut rng) = (World::default(), Rng::with_seed(seed));
        world.merge(
            STACKS
                .iter()
                .take(rng.usize(..=STACKS.len()))
                .map(|id| (StackId::new(*id), 0))
                .collect(),
            Merge::Squash,
        );
        let played = catch_unwind(AssertUnwindSafe(|| {
            for _ in 0..rng.usize(50..400) {
                match calm {
                    Some(calm) if rng.u8(..calm) == 0 => world.attack(&mut rng),
                    _ => world.happen(&mut rng),
                }
            }
            world.converge()
        }));
        let confirmed = played.unwrap_or_else(|_| panic!("seed {seed}\n{}", world.describe()));
        totals = [
            totals[0] + world.applies,
            totals[1] + world.refusals,
            totals[2] + confirmed,
            totals[3] + world.shared,
            totals[4] + world.surprises,
        ];
    }
    totals
}

#[test]
fn no_history_applies_unapproved_rolls_back_or_fails_to_converge() {
    let [applies, refusals, _, shared, surprises] = play(None);
    assert!(
        applies > 1000 && refusals > 250 && shared > 20 && surprises > 10,
        "too tame: {applies} applies, {refusals} refusals, {shared} shared, {surprises} surprises"
    );
}

#[test]
fn nor_does_one_with_a_hostile_writer_of_records_and_artifacts() {
    let [applies, refusals, confirmed, ..] = play(Some(10));
    assert!(
        applies > 1000 && refusals > 250 && confirmed > 50,
        "too tame: {applies}, {refusals}, {confirmed}"
    );
}
