//! Stacks that come from a blueprint, through the pipeline.

use crate::repo::{Repo, assert_has};

const RESOURCES: &str = "blueprints/app/resources.yaml";

#[test]
fn an_edit_to_a_blueprint_is_promoted_in_order_and_a_removed_name_is_a_reviewed_destroy() {
    let repo = Repo::new();
    repo.write(
        "blueprints/app/blueprint.yaml",
        "inputs: {size: {type: string, default: small}}\n",
    )
    .write(
        RESOURCES,
        "resource.terraform_data:\n  app: {input: !sub 'v1-${size}'}\n",
    )
    .settings("lab/dev", "use: [app]\n")
    .settings(
        "lab/live",
        "after: [lab/dev]\nuse:\n  app: {with: {size: large}}\n",
    );
    repo.push()
        .play()
        .ends(0, "dev/app applied, live/app applied");

    repo.edit(RESOURCES, "v1", "v2");
    repo.pull(1)
        .play()
        .ends(0, "dev/app changes, live/app changes");
    let mut run = repo.merge(1).until_approval();
    run.approve().apply();
    assert_eq!(
        ["dev/app", "live/app"].map(|id| repo.applied(id)),
        ["v2-small", "v1-large"]
    );
    run.plan(2)
        .play_from(2)
        .ends(0, "dev/app applied, live/app applied");
    assert_eq!(repo.applied("live/app"), "v2-large");

    repo.settings("lab/live", "after: [lab/dev]\n");
    repo.pull(2).play().ends(0, "live/app changes");
    assert_has(&repo.comment(2), "**delete** `resource.terraform_data.app`");
    let mut run = repo.merge(2).until_approval();
    assert_eq!(repo.applied("live/app"), "v2-large");
    run.approve().apply().ends(0, "live/app applied");
    assert_eq!(repo.applied("live/app"), "");
}
