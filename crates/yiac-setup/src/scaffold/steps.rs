//! What a new consumer's owner does next. The steps take the templates' values.

use super::NewConsumer;

pub(super) fn next(new: &NewConsumer) -> impl Iterator<Item = &'static str> {
    let (cloud, home) = (new.cloud(), new.home());
    let steps = [
        (home == "local", "Run `yiac plan`."),
        (
            home == "aws",
            "Sign in to the AWS account as an administrator. The region is {{region}}.",
        ),
        (
            home == "azure",
            "Run `az login` as an Owner of the subscription. The region is {{region}}.",
        ),
        (
            home == "gcp",
            "Run `gcloud auth application-default login` as an owner of the project. The region is {{region}}.",
        ),
        (
            cloud == "github",
            "GitHub cannot keep state, so the bootstrap stack makes storage and two identities in {{home}}. Review what they may do there.",
        ),
        (
            cloud == "azure",
            "blueprints/bootstrap/graph.yaml takes a Privileged Role Administrator to apply. Delete it if you will name no Entra group.",
        ),
        (home != "local", "Run `yiac apply {{cloud}}/dev/bootstrap`."),
        (
            home == "azure" || home == "gcp",
            "Complete the identities in config.yaml from `yiac output {{cloud}}/dev/bootstrap`.",
        ),
        (
            home == "azure",
            "Give yourself the role Storage Blob Data Contributor on the account {{storage}}; an Owner cannot read blobs.",
        ),
        (
            home != "local",
            "Delete environments/{{cloud}}/dev/bootstrap/common_vars.yaml, and run `yiac migrate {{cloud}}/dev/bootstrap`.",
        ),
        (
            new.has_account_for_each(),
            "Staging and prod each need an account of their own, which their common_vars.yaml declares. Sign in to each, and repeat these steps for {{cloud}}/staging/bootstrap and {{cloud}}/prod/bootstrap. Until an environment has its account, keep its folder out of the repository.",
        ),
        (
            cloud == "github",
            "The provider cannot make Apps. Create a read-only one to plan and one to apply, as the platform's docs/bootstrap.md lists, and put their IDs in config.yaml.",
        ),
        (
            cloud == "github",
            "With an organisation owner's GITHUB_TOKEN, run `yiac apply github/dev/repository`, which makes the environments `github-dev`, `github-staging` and `github-prod`.",
        ),
        (
            cloud == "github",
            "Store the Apps' keys as the secret IAC_GITHUB_APP_KEY: the plan App's in the repository, the apply App's in each of those environments.",
        ),
        (
            home != "local" && cloud != "github",
            "On GitHub, create the environments `{{cloud}}-dev`, `{{cloud}}-staging` and `{{cloud}}-prod`, each with required reviewers and only the branch `{{branch}}`.",
        ),
        (
            true,
            "The workflow calls {{platform_owner}}/{{platform_name}}@{{reference}}, which must be your copy of the platform.",
        ),
        (
            true,
            "If that copy is private, admit this repository in its Settings > Actions > General > Access, and store a token that reads its contents as this repository's secret PLATFORM_TOKEN.",
        ),
        (home != "local", "Run `yiac doctor`, then commit and push."),
    ];
    steps
        .into_iter()
        .filter_map(|(applies, step)| applies.then_some(step))
}
