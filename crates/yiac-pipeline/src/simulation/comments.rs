//! An open pull request's runs report in any order, while someone edits the marker of their comment.

use fastrand::Rng;
use yiac_github::Pull;
use yiac_types::CommitId;

use super::HISTORIES;
use super::world::{WORKFLOW, World};
use crate::could_have_commented;

#[test]
fn the_newest_run_always_gets_the_comment_and_an_older_one_never_takes_it() {
    let pull = Pull {
        number: 1,
        head: CommitId::default(),
        branch: "change".into(),
        is_merged: false,
        author: String::new(),
    };
    let mut rewritten = 0;
    for seed in 0..HISTORIES {
        let (mut world, mut rng) = (World::default(), Rng::with_seed(seed));
        let mut ours = vec![world.add_run(WORKFLOW, "pull_request", "change", 0)];
        let (mut marker, mut is_edited) = ((0, 1), false);
        for _ in 0..40 {
            match rng.u8(..8) {
                0 => ours.push(world.add_run(WORKFLOW, "pull_request", "change", 0)),
                1 => _ = world.add_run(WORKFLOW, "pull_request", "another", 0),
                2 => _ = world.add_run(WORKFLOW + 1, "pull_request", "change", 0),
                3 => _ = world.add_run(WORKFLOW, "push", "main", 0),
                4 => {
                    (marker, is_edited) = (
                        (world.run_count() - rng.u64(..2), [1, 99][rng.usize(..2)]),
                        true,
                    )
                }
                _ => {
                    let own = world
                        .run(ours[ours.len() - 1 - rng.usize(..ours.len().min(2))])
                        .unwrap();
                    let is_genuine = world
                        .run(marker.0)
                        .is_some_and(|it| could_have_commented(&it, marker.1, &own, &pull));
                    let is_newer = marker > (own.id, 1);
                    assert!(
                        !(is_newer && is_genuine && ours.last() == Some(&own.id)),
                        "seed {seed}: a false marker stood"
                    );
                    assert!(
                        !is_newer || is_genuine || is_edited,
                        "seed {seed}: a newer comment was replaced"
                    );
                    if !(is_newer && is_genuine) {
                        rewritten += usize::from(is_newer);
                        (marker, is_edited) = ((own.id, 1), false);
                    }
                }
            }
        }
    }
    assert!(rewritten > 250, "too tame: {rewritten}");
}
