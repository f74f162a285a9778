//! One stack must not delete what another imports.

use crate::repo::{Repo, assert_has};

/// `old` has applied an object. The checkout now drops it there, and imports it in `new`.
fn handing_over() -> Repo {
    let repo = Repo::new();
    repo.stack(
        "lab/dev/old",
        "resource.random_id: {n: {byte_length: 3, import_id: abcd}}",
    );
    repo.push().play().ends(0, "dev/old applied");
    // Only the two plans together show that this is one object.
    repo.stack(
        "lab/dev/new",
        "resource.random_id: {m: {byte_length: 3, import_id: !join [ab, cd]}}",
    );
    repo.stack("lab/dev/old", "");
    repo
}

#[test]
fn neither_side_applies_until_the_old_stack_forgets_the_object() {
    let repo = handing_over();
    repo.pull(1)
        .play()
        .ends(3, "dev/new blocked, dev/old blocked");
    assert_has(&repo.comment(1), "This deletes what `lab/dev/new` imports");
    repo.merge(1)
        .play()
        .ends(3, "dev/new blocked, dev/old blocked");
    repo.stack("lab/dev/old", "forget: [resource.random_id.n]");
    repo.push()
        .play()
        .ends(0, "dev/new applied, dev/old applied")
        .says("1 forgotten");
}

#[test]
fn an_import_in_a_later_round_stops_the_delete() {
    let repo = handing_over();
    repo.settings("lab/dev/new", "after: [lab/dev/old]");
    repo.push()
        .play()
        .ends(3, "dev/new waiting, dev/old blocked")
        .says("This deletes what `lab/dev/new` imports");
}
