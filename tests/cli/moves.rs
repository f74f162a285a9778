//! A `moved_from` that would move nothing.

use crate::{APP, app};

#[test]
fn one_that_names_nothing_that_could_exist_is_an_error() {
    let repo = app("");
    let vpc =
        |from: &str| format!("aws_vpc: {{new: {{cidr_block: 10.0.0.0/16, moved_from: {from}}}}}");
    for (yaml, message) in [
        (
            vpc("aws_vcp.old"),
            "did you mean `aws_vpc`? (for a module that no longer exists, write its address, `module.",
        ),
        (
            vpc("aws_subnet.old"),
            "what the module `aws_subnet` makes has no place in `aws_vpc`",
        ),
        (
            vpc("resource.aws_vcp.old"),
            "a `aws_vcp` cannot become a `aws_vpc`",
        ),
        (
            vpc("module.legacy.aws_subnet.this"),
            "a `aws_subnet` cannot become a `aws_vpc`",
        ),
        (
            vpc("module.aws_vpc__old.aws_vpc.thsi"),
            "the module `aws_vpc` has no resource `aws_vpc.thsi`",
        ),
        (
            vpc("{aws_flow_log.this: aws_subnet.old}"),
            "a `aws_subnet` cannot become a `aws_flow_log`",
        ),
        (
            "resource.random_id: {new: {byte_length: 2, moved_from: random_pet.old}}".into(),
            "a `random_pet` cannot become a `random_id`",
        ),
    ] {
        repo.stack(APP, &yaml)
            .yiac("validate")
            .exits(2)
            .says(message)
            .says("resources.yaml:1")
            .says("Found 1 error");
    }
    for yaml in [
        vpc("module.retired__old"),
        vpc("'module.legacy.aws_vpc.this[0]'"),
        "resource.terraform_data: {new: {moved_from: resource.null_resource.old}}".into(),
    ] {
        repo.stack(APP, &yaml).yiac("validate").exits(0);
    }
}

#[test]
fn one_that_misses_the_state_is_noted_or_blocked_and_a_true_one_keeps_working() {
    let entries = |more: &str| format!("resource.terraform_data: {{{more}}}");
    let repo = app(&entries("old: {moved_from: never_here}"));
    repo.yiac("apply --yes")
        .exits(0)
        .says("Apply: 1 created")
        .never_says("moved_from");

    repo.stack(
        APP,
        &entries("old: {moved_from: never_here}, new: {moved_from: odl}"),
    );
    let outcome = repo.yiac("plan").exits(0).never_says("never_here");
    outcome.says("note: `moved_from` names `resource.terraform_data.odl`, which is not in this stack's state");

    repo.stack(APP, &entries("new: {moved_from: odl}"));
    repo.yiac("apply --yes")
        .exits(3)
        .says("while `resource.terraform_data.old` is deleted. Correct `moved_from`");
    repo.stack(APP, &entries("new: {moved_from: old}"))
        .yiac("apply --yes")
        .exits(0)
        .says("Apply: 1 moved");
    repo.yiac("plan")
        .exits(0)
        .says("Plan: no changes")
        .never_says("moved_from");
}

#[test]
fn a_consumers_module_gives_up_its_main_resource_whatever_its_type() {
    let repo = app("note: {a: {}}");
    repo.write(
        "modules/note/main.tf",
        "resource \"terraform_data\" \"this\" {}",
    )
    .yiac("apply --yes")
    .exits(0);
    repo.stack(APP, "resource.terraform_data: {a: {moved_from: note.a}}")
        .yiac("plan")
        .exits(0)
        .says("Plan: 1 to move");
}
