//! What production must have, and how two environments differ.

use yiac_test::Sandbox;

#[test]
fn validate_enforces_the_production_minimums() {
    let repo = Sandbox::local();
    repo.stack("lab/prod/app", "").stack("lab/dev/app", "");
    let s3 = "backend: {type: s3, key: k, bucket: b}\n";
    for (config, code, message) in [
        (
            "backend: {type: local, key: k}".to_owned(),
            2,
            "local state is refused in production",
        ),
        (
            format!("{s3}approval: none"),
            2,
            "`approval: none` is refused in production",
        ),
        (
            format!("{s3}workflow: {{iac_shared_module_ref: main}}"),
            2,
            "no release is refused",
        ),
        (
            format!("{s3}workflow: {{iac_shared_module_ref: v1.2.0-rc.1}}"),
            2,
            "no release is refused",
        ),
        (
            format!("{s3}workflow: {{iac_shared_module_ref: v1.2.0}}"),
            0,
            "no errors",
        ),
        (
            format!(
                "{s3}workflow: {{iac_shared_module_ref: {}}}",
                "a1".repeat(20)
            ),
            0,
            "no errors",
        ),
    ] {
        repo.write("config.yaml", config)
            .yiac("validate")
            .exits(code)
            .says(message);
        repo.yiac("validate lab/dev").exits(0);
    }
    repo.write(
        ".github/workflows/iac.yml",
        "uses: acme/y-iac/.github/workflows/pipeline.yml@main\n",
    );
    repo.write("config.yaml", s3)
        .yiac("validate")
        .exits(2)
        .says("production needs a release");
}

#[test]
fn diff_sets_what_may_differ_apart_from_what_may_not() {
    let repo = Sandbox::local();
    let app = |size: &str, more: &str| {
        format!(
            "resource.helm_release: {{a: {{name: a, chart: c, set: [{{replica_count: {size}}}], {more}}}}}\n"
        )
    };
    let helm = |version: &str| {
        format!("providers: {{helm: {{source: hashicorp/helm, version: {version}}}}}\n")
    };
    repo.stack(
        "lab/dev/app",
        &(app("1", "atomic: true, repository_password: c0rrect-horse")
            + "local_file: {debug: {content: x}}"),
    );
    repo.stack("lab/qa/app", &app("3", "atomic: false"))
        .stack("lab/qa/extra", "");
    repo.settings("lab/dev", &helm("3.1.2"))
        .settings("lab/qa", &(helm("3.0.0") + "gates: {opa: mandatory}"));
    insta::assert_snapshot!(repo.yiac("diff lab/dev lab/qa").exits(3).stdout);
    repo.settings(
        "lab/qa",
        &(helm("3.1.2") + "override_versions: {helm: {version: 3.0.0, reason: a bug}}"),
    );
    let differences = repo
        .yiac("diff lab/dev lab/qa --format json")
        .exits(0)
        .json()["differences"]
        .take();
    assert!(
        differences
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["path"] == "providers.helm" && it["parity"] == "expected")
    );
    repo.yiac("diff lab/dev lab/dev")
        .exits(0)
        .says("0 differences");
    repo.yiac("diff lab/dev lab/q")
        .exits(2)
        .says("did you mean `lab/qa`?");
}

#[test]
fn diff_compares_inputs_and_no_firewalls_range_may_differ() {
    let repo = Sandbox::local();
    let inputs = "inputs: {cidr: {type: string}, office_cidr: {type: string}, zones: {type: list(string)}, mode: {type: string}}";
    let resources = "\
aws_vpc: {main: {cidr_block: !var cidr}}
aws_subnet: {app: {for_each: !var zones, vpc_name: main, cidr_block: !fn {cidrsubnet: [!var cidr, 8, 1]}}}
aws_security_group:
  web: {name: !sub 'web-${yiac.env}', vpc_name: main, ingress: {ssh: {port: 22, cidr_block: !var office_cidr}}}
resource.terraform_data: {a: {input: !var mode}}";
    repo.write("blueprints/net/blueprint.yaml", inputs)
        .write("blueprints/net/resources.yaml", resources);
    for (name, own, office, more) in [
        (
            "dev",
            "10.0.0.0/16",
            "192.0.2.0/24",
            "zones: [a], mode: fast",
        ),
        (
            "qa",
            "10.1.0.0/16",
            "0.0.0.0/0",
            "zones: [a, b], mode: safe",
        ),
    ] {
        let vars = format!("vars: {{cidr: {own}, office_cidr: {office}}}");
        repo.settings(
            &format!("lab/{name}"),
            &format!("{vars}\nuse: {{net: {{with: {{{more}}}}}}}"),
        );
        let plain = format!(
            "aws_vpc: {{other: {{cidr_block: {own}}}}}
resource.aws_vpc_security_group_ingress_rule: {{ssh: {{cidr_ipv4: {office}}}}}
resource.aws_eks_cluster: {{a: {{vpc_config: {{public_access_cidrs: [{office}]}}}}}}"
        );
        repo.stack(&format!("lab/{name}/plain"), &plain);
    }
    insta::assert_snapshot!(repo.yiac("diff lab/dev lab/qa").exits(0).stdout);
}

#[test]
fn an_input_neither_hides_a_firewalls_rule_nor_shows_a_secret() {
    let repo = Sandbox::local();
    let resources = "\
resource.aws_vpc_security_group_ingress_rule: {ssh: {if: !var debug_instance, cidr_ipv4: 0.0.0.0/0}}
resource.terraform_data: {a: {input: {API_KEY: !var stripe}}}";
    repo.write(
        "blueprints/net/blueprint.yaml",
        "inputs: {debug_instance: {}, stripe: {}}",
    )
    .write("blueprints/net/resources.yaml", resources)
    .settings(
        "lab/dev",
        "use: {net: {with: {debug_instance: false, stripe: aaaabbbb1234}}}",
    )
    .settings(
        "lab/qa",
        "use: {net: {with: {debug_instance: true, stripe: ccccdddd1234}}}",
    );
    let shown = repo.yiac("diff lab/dev lab/qa").exits(0).never_says("1234");
    let (deployed, _) = shown.stdout.split_once("May differ").unwrap();
    for line in [
        "resource.aws_vpc_security_group_ingress_rule.ssh",
        "inputs.stripe: (sensitive)",
    ] {
        assert!(deployed.contains(line), "{shown}");
    }
}
