//! A deleted stack that holds the storage of other stacks' state goes after them.

use yiac_test::Service;

use crate::repo::Repo;

const CONFIG: &str = "
aws_accounts: {main: {id: 123456789012, region: eu-west-1, plan_role: iac-plan, apply_role: iac-apply}}
default_aws_account: main
waivers: [{policy: stateful, resource: '*', reason: a test, owner: me, expires: 2099-01-01}]
providers: {aws: {s3_use_path_style: true}}
";

#[test]
fn the_storage_goes_in_the_run_after_its_last_tenant() {
    let (mut repo, aws) = (Repo::new(), Service::aws());
    repo.sandbox.reach(&aws);
    repo.write("config.yaml", repo.read("config.yaml") + CONFIG);
    repo.stack(
        "lab/dev/storage",
        "resource.aws_s3_bucket: {state: {bucket: own-state, force_destroy: true}}",
    );
    repo.push().play().ends(0, "dev/storage applied");
    repo.holds("dev/app", "one").settings(
        "lab/dev/app",
        "backend: {type: s3, key: k, bucket: own-state, region: eu-west-1, use_path_style: true}",
    );
    repo.push().play().ends(0, "dev/app applied");

    repo.remove("lab/dev/app").remove("lab/dev/storage");
    repo.push()
        .play()
        .ends(3, "dev/app applied, dev/storage blocked")
        .says("it holds the storage of the state of `lab/dev/app`");
    repo.push()
        .play()
        .ends(0, "dev/app unchanged, dev/storage applied");
}
