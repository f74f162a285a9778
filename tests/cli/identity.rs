//! Signing in to each cloud, as CI does and as a laptop does.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox, Service};

use crate::{APP, app, client_secret, guid, subscriptions};

const PLAN_SUBJECT: &str = "repo:acme/infra:ref:refs/heads/main";
const APPLY_SUBJECT: &str = "repo:acme/infra:environment:lab-dev";
const AZURE_STATE: &str =
    "type: azurerm, key: k, storage_account_name: acmestate, container_name: tfstate";
const AWS_STATE: &str = "type: s3, key: k, bucket: acme-state, use_path_style: true";
const AWS_ACCOUNTS: &str = "\
aws_accounts:
  main: {id: 111111111111, region: eu-west-1, plan_role: plan, apply_role: apply}
  other: {id: 222222222222, region: eu-west-1, plan_role: plan, apply_role: apply}
  state: {id: 123456789012, region: eu-west-1, plan_role: plan, apply_role: apply}
default_aws_account: main
";
const GCS_STATE: &str = "type: gcs, key: k, bucket: acme-state";
const GCP_PROJECTS: &str = "\
gcp_projects:
  main: &main
    id: acme-main
    region: europe-west1
    workload_identity_provider: projects/1/locations/global/workloadIdentityPools/ci/providers/github
    plan_service_account: plan
    apply_service_account: apply
  state: {<<: *main, id: acme-state}
default_gcp_project: main
";

/// A consumer in a job of GitHub Actions.
struct Ci {
    repo: Sandbox,
    github: Service,
}

impl Ci {
    fn new(mut repo: Sandbox) -> Self {
        let github = Service::github();
        repo.set("GITHUB_ACTIONS", "true");
        repo.set("GITHUB_API_URL", &github.url);
        repo.set("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "ghs_test");
        Self { repo, github }
    }

    /// Only an apply runs in a GitHub environment. Every token of the local servers starts in one of three ways.
    #[track_caller]
    fn run(&mut self, args: &str) -> Outcome {
        let environment = if args.starts_with("apply") {
            "lab-dev"
        } else {
            ""
        };
        self.repo.set(
            "ACTIONS_ID_TOKEN_REQUEST_URL",
            format!("{}/_oidc?environment={environment}", self.github.url),
        );
        ["eyJ", "ya29.", "ghs_", "hidden-"]
            .into_iter()
            .fold(self.repo.yiac(args), Outcome::never_says)
    }

    /// Gives what `args` adds to one of a server's logs.
    #[track_caller]
    fn watch(&mut self, server: &Service, log: &str, args: &str, expected: &str) -> Vec<Value> {
        let before = server.all(log).len();
        self.run(args).exits(0).says(expected);
        server.all(log).split_off(before)
    }

    /// Makes the stack write the engine's environment to `../env` as it applies.
    fn record_environment(&self) {
        let command = format!("env > {}", self.repo.beside("env").display());
        let code = format!(
            "resource \"terraform_data\" \"this\" {{\nprovisioner \"local-exec\" {{ command = {command:?} }}\n}}\n"
        );
        self.repo
            .write("modules/env/main.tf", code)
            .write(&format!("environments/{APP}/env.yaml"), "env: {a: {}}");
    }

    /// Under each engine, applies a stack and one that reads it, with state in the account `state`. Then plans them.
    fn share_state(&mut self, backend: &str, accounts: &str) {
        for engine in ["opentofu", "terraform"] {
            let config = format!(
                "engine: {{name: {engine}}}\nbackend: {{{backend}, account: state}}\n{accounts}"
            );
            let [app, reader] = ["app", "reader"].map(|stack| format!("lab/{engine}/{stack}"));
            self.repo
                .write("config.yaml", config)
                .stack(&app, "resource.terraform_data: {a: {}}");
            self.repo.stack(
                &reader,
                "resource.terraform_data: {b: {input: !ref 'app:resource.terraform_data.a.id'}}",
            );
            let first = self
                .run(&format!("plan lab/{engine} --format json"))
                .exits(0);
            assert_eq!(
                [&app, &reader].map(|id| first.stack(id)["status"].take()),
                ["changes", "waiting"]
            );
            self.run(&format!("apply --yes lab/{engine}"))
                .exits(0)
                .says("Apply: 2 created");
            self.run(&format!("plan {reader}"))
                .exits(0)
                .says("Plan: no changes");
        }
    }
}

/// The different values of two fields, as `FIRST SECOND`.
fn pairs<'a>(items: impl IntoIterator<Item = &'a Value>, first: &str, second: &str) -> Vec<String> {
    let text = |item: &Value, at: &str| {
        item.pointer(at)
            .and_then(Value::as_str)
            .unwrap_or("none")
            .to_owned()
    };
    let all = items
        .into_iter()
        .map(|item| format!("{} {}", text(item, first), text(item, second)));
    BTreeSet::from_iter(all).into_iter().collect()
}

#[test]
fn an_azure_network_signs_in_by_oidc_and_outlives_its_tokens() {
    let mut ci = Ci::new(app("\
azurerm_resource_group: {main: {location: westeurope}, shared: {location: westeurope, account: hub}}
azurerm_virtual_network: {main: {resource_group_name: main, address_space: [10.0.0.0/16]}}
"));
    let (azure, _blob) = (ci.repo.azure(), ci.repo.blob());
    ci.repo.write(
        "config.yaml",
        format!(
            "backend: {{{AZURE_STATE}}}\n{}",
            subscriptions(&[("dev", "a"), ("hub", "b")])
        ),
    );
    ci.repo.set("ARM_CLIENT_SECRET", "hidden-on-the-runner");
    ci.record_environment();

    ci.github.seed(json!({"oidc_lifetime": 12}));
    azure.seed(json!({"lifetime": 8}));
    let tokens = ci.watch(&azure, "tokens", "apply --yes", "4 created");
    let clients = |ends: [&str; 2], subject| ends.map(|end| format!("{} {subject}", guid(end)));
    assert_eq!(
        pairs(&tokens, "/client_id", "/claims/sub"),
        clients(["a2", "b2"], APPLY_SUBJECT)
    );
    // Each create takes ten seconds or more, and the servers refuse a token that has expired.
    let first_ends = tokens[0]["claims"]["exp"].as_u64().unwrap();
    let late = tokens
        .iter()
        .filter(|it| it["claims"]["iat"].as_u64() > Some(first_ends));
    assert_eq!(
        pairs(
            late.filter(|it| it["client_id"] == guid("a2")),
            "/audience",
            "/kind"
        )
        .len(),
        2
    );
    let env = ci.repo.read("../env");
    assert!(
        env.contains("AAD_LOGIN_METHOD=workloadidentity")
            && env.contains("AZURE_FEDERATED_TOKEN_FILE=/"),
        "{env}"
    );

    let applied = azure.all("requests").len();
    let tokens = ci.watch(&azure, "tokens", "plan", "Plan: no changes");
    assert_eq!(
        pairs(&tokens, "/client_id", "/claims/sub"),
        clients(["a1", "b1"], PLAN_SUBJECT)
    );
    for (at, request) in azure.all("requests").iter().enumerate() {
        let subscription = &request["path"].as_str().unwrap().split('/').nth(2).unwrap()[35..];
        assert_eq!(
            request["client_id"],
            guid(&format!(
                "{subscription}{}",
                if at < applied { 2 } else { 1 }
            ))
        );
        assert!(at < applied || request["write"] == false, "{request}");
    }
    assert_eq!(azure.all("resources").len(), 3);
}

#[test]
fn azure_state_has_its_own_identity_and_takes_a_client_secret() {
    let mut ci = Ci::new(Sandbox::empty());
    let (azure, _blob) = (ci.repo.azure(), ci.repo.blob());
    ci.share_state(AZURE_STATE, &subscriptions(&[("dev", "a"), ("state", "b")]));
    let expected = [
        format!("{} {PLAN_SUBJECT}", guid("b1")),
        format!("{} {APPLY_SUBJECT}", guid("b2")),
    ];
    assert_eq!(
        pairs(&azure.all("tokens"), "/client_id", "/claims/sub"),
        expected
    );

    let by_secret = |ci: &mut Ci, client: &str| {
        let tokens = ci.watch(
            &azure,
            "tokens",
            "plan lab/terraform/app",
            "Plan: no changes",
        );
        assert_eq!(
            pairs(&tokens, "/client_id", "/kind"),
            [format!("{} secret", guid(client))]
        );
    };
    ci.repo
        .set("YIAC_ARM_CLIENT_SECRET", "hidden-in-the-workflow");
    ci.repo.write(".env", client_secret());
    by_secret(&mut ci, "b1");
    ci.repo.env.remove("GITHUB_ACTIONS");
    by_secret(&mut ci, "c");
}

#[test]
fn two_aws_accounts_share_a_stack_and_a_removed_entry_is_destroyed_in_its_own() {
    let kept = "aws_vpc:\n  a: {cidr_block: 10.0.0.0/16}\n";
    let (mut ci, aws) = (
        Ci::new(app(&format!(
            "{kept}  b: {{cidr_block: 10.1.0.0/16, account: other}}"
        ))),
        Service::aws(),
    );
    ci.repo.reach(&aws);
    ci.repo.set("AWS_ACCESS_KEY_ID", "runner");
    ci.repo.set("AWS_SECRET_ACCESS_KEY", "hidden-on-the-runner");
    let config = format!("backend: {{{AWS_STATE}, account: state}}\n{AWS_ACCOUNTS}");
    let writers = |requests: Vec<Value>| {
        pairs(
            requests.iter().filter(|it| it["write"] == true),
            "/service",
            "/role_arn",
        )
    };
    let [main, other, state] = [
        ("ec2", "111111111111"),
        ("ec2", "222222222222"),
        ("s3", "123456789012"),
    ]
    .map(|(service, id)| format!("{service} arn:aws:iam::{id}:role/apply"));

    ci.repo.write(
        "config.yaml",
        format!("engine: {{name: terraform}}\n{config}"),
    );
    assert_eq!(
        writers(ci.watch(&aws, "requests", "apply --yes", "4 created")),
        [&*main, &other, &state]
    );
    ci.repo
        .stack(APP, kept)
        .write("config.yaml", config.replace("  other:", "  # other:"));
    ci.run("plan")
        .exits(1)
        .says("state still has resources of the account `other`");
    ci.repo.write("config.yaml", config);
    let requests = ci.watch(&aws, "requests", "apply --yes", "2 deleted");
    assert!(
        requests
            .iter()
            .any(|it| it["action"] == "DeleteVpc" && it["status"] == 200)
    );
    assert_eq!(writers(requests), [other, state]);
}

#[test]
fn aws_state_has_its_own_identity() {
    let (mut ci, aws) = (Ci::new(Sandbox::empty()), Service::aws());
    ci.repo.reach(&aws);
    ci.share_state(AWS_STATE, AWS_ACCOUNTS);
    let expected = [("apply", APPLY_SUBJECT), ("plan", PLAN_SUBJECT)]
        .map(|(role, subject)| format!("arn:aws:iam::123456789012:role/{role} {subject}"));
    assert_eq!(
        pairs(&aws.all("assumed"), "/role_arn", "/claims/sub"),
        expected
    );
    let writes = aws
        .all("requests")
        .into_iter()
        .skip(1)
        .filter(|it| it["write"] == true)
        .collect::<Vec<_>>();
    assert_eq!(
        pairs(&writes, "/service", "/role_arn"),
        ["s3 arn:aws:iam::123456789012:role/apply"]
    );
}

#[test]
fn gcp_signs_in_by_workload_identity_and_its_state_may_have_its_own() {
    let mut ci = Ci::new(Sandbox::empty());
    let (google, gcs) = (ci.repo.google(), ci.repo.gcs());
    let account = |name: &str, project: &str, subject| {
        format!("{name}@acme-{project}.iam.gserviceaccount.com {subject}")
    };
    let signed_in = |log: Vec<Value>| pairs(&log, "/service_account", "/subject");
    ci.share_state(GCS_STATE, GCP_PROJECTS);
    let expected = [
        account("apply", "state", APPLY_SUBJECT),
        account("plan", "state", PLAN_SUBJECT),
    ];
    assert_eq!(signed_in(google.all("impersonations")), expected);
    let impersonations = google.all("impersonations");
    for request in gcs
        .all("requests")
        .iter()
        .filter(|it| it["method"] != "GET" && it["status"] != 403)
    {
        let caller = impersonations
            .iter()
            .find(|it| it["access_token"] == request["token"])
            .unwrap();
        assert_eq!(caller["subject"], APPLY_SUBJECT);
    }

    ci.repo.write(
        "config.yaml",
        format!("backend: {{{GCS_STATE}}}\n{GCP_PROJECTS}"),
    );
    ci.repo
        .stack(APP, "google_compute_network: {a: {}, b: {account: state}}");
    let planned = ci.watch(&google, "impersonations", "plan lab/dev/app", "2 to create");
    assert_eq!(
        signed_in(planned),
        ["main", "state"].map(|project| account("plan", project, PLAN_SUBJECT))
    );
}

#[test]
fn a_github_organisation_is_reached_through_its_two_apps() {
    let mut ci = Ci::new(app(
        "github_actions_variable: {REGION: {repository: infra, value: eu}}",
    ));
    let settings = "github_orgs: {acme: &apps {plan_app_id: 5001, apply_app_id: 5002}, labs: *apps}\ndefault_github_org: acme";
    ci.repo.settings(
        "lab/dev",
        &format!(
            "{settings}\nproviders: {{github: {{base_url: '{}/'}}}}",
            ci.github.url
        ),
    );
    ci.record_environment();
    let hold_key = |ci: &mut Ci, id: u32| {
        let app: Value =
            serde_json::from_str(&ci.github.get(&format!("/_control/app/{id}"))).unwrap();
        ci.repo
            .set("YIAC_GITHUB_APP_KEY", app["private_key"].as_str().unwrap());
    };
    ci.run("plan")
        .exits(1)
        .says("pass the secret IAC_GITHUB_APP_KEY");
    hold_key(&mut ci, 5001);
    ci.run("apply --yes")
        .exits(1)
        .says("the apply App's in the GitHub environment");
    hold_key(&mut ci, 5002);
    ci.run("apply --yes").exits(0).says("2 created");
    assert_eq!(
        pairs(&ci.github.all("variables"), "/name", "/user"),
        ["REGION iac-apply[bot]"]
    );
    let env = ci.repo.read("../env");
    assert!(
        env.contains("GITHUB_TOKEN=ghs_5002_")
            && !env.contains("PRIVATE KEY")
            && !env.contains("ghs_test"),
        "{env}"
    );

    hold_key(&mut ci, 5001);
    let applied = ci.github.all("requests").len();
    ci.repo.write(
        &format!("environments/{APP}/labs.yaml"),
        "github_team: {a: {account: labs}}",
    );
    assert_eq!(
        ci.run("plan --format json").exits(0).stack(APP)["changes"][0]["label"],
        "github_team.a"
    );
    let requests = ci.github.all("requests").split_off(applied);
    let token = |path: &str| {
        requests.iter().find(|it| it["path"] == path).expect(path)["token"]
            .as_str()
            .unwrap()
    };
    let [acme, labs, variable] = [
        "/orgs/acme",
        "/orgs/labs",
        "/repos/acme/infra/actions/variables/REGION",
    ]
    .map(token);
    assert!(
        acme == variable
            && acme != labs
            && [acme, labs].iter().all(|it| it.starts_with("ghs_5001_"))
    );
    assert_eq!(ci.github.all("violations"), Vec::<Value>::new());
}

#[test]
fn credentials_of_another_account_stop_before_planning() {
    let (mut repo, aws) = (app(""), Service::aws());
    let (azure, _google) = (repo.azure(), repo.google());
    repo.reach(&aws);
    repo.settings(
        "lab/dev",
        &format!(
            "{AWS_ACCOUNTS}{GCP_PROJECTS}{}github_orgs: {{acme: {{}}}}",
            subscriptions(&[("dev", "a")])
        ),
    );
    let group = "azurerm_resource_group: {a: {location: westeurope}}";
    for (yaml, variables) in [
        (group, format!("ARM_SUBSCRIPTION_ID={}", guid("f"))),
        (group, format!("ARM_TENANT_ID={}", guid("f"))),
        (
            "google_compute_network: {a: {}}",
            "GOOGLE_PROJECT=elsewhere".into(),
        ),
        ("github_team: {a: {}}", "GITHUB_OWNER=elsewhere".into()),
        (
            "aws_vpc: {a: {cidr_block: 10.0.0.0/16}}",
            "AWS_ACCESS_KEY_ID=local\nAWS_SECRET_ACCESS_KEY=local".into(),
        ),
    ] {
        repo.stack(APP, yaml)
            .write(".env", variables)
            .yiac("plan")
            .exits(1)
            .says("belong to another account");
    }
    assert_eq!(azure.all("tokens").len(), 0);
    assert!(aws.all("requests").iter().all(|it| it["service"] != "ec2"));
}

#[test]
fn a_hub_chains_plan_role_to_plan_role_and_apply_role_to_apply_role() {
    let (mut ci, aws) = (
        Ci::new(app("resource.terraform_data: {a: {}}")),
        Service::aws(),
    );
    ci.repo.reach(&aws);
    // A runner's own role must not be what signs in.
    ci.repo
        .set("AWS_ROLE_ARN", "arn:aws:iam::999999999999:role/runner");
    ci.repo.set("AWS_WEB_IDENTITY_TOKEN_FILE", "/dev/null");
    let accounts = AWS_ACCOUNTS.replace("123456789012,", "123456789012, via: other,");
    let role = |id: &str, name: &str| format!("arn:aws:iam::{id}:role/{name}");
    // The default account is reached through variables, and any other through arguments.
    for (default, engine) in [
        ("state", "opentofu"),
        ("state", "terraform"),
        ("main", "opentofu"),
        ("main", "terraform"),
    ] {
        let accounts = accounts.replace("account: main", &format!("account: {default}"));
        let backend = format!(
            "{}, account: state",
            AWS_STATE.replace("key: k", &format!("key: {default}-{engine}"))
        );
        ci.repo.write(
            "config.yaml",
            format!("engine: {{name: {engine}}}\nbackend: {{{backend}}}\n{accounts}"),
        );
        std::fs::remove_dir_all(ci.repo.root.join(".yiac")).ok();
        for (args, name) in [("plan", "plan"), ("apply --yes", "apply")] {
            let before = aws.all("requests").len();
            let assumed = ci.watch(&aws, "assumed", args, "1 ");
            let (hub, spoke) = (role("222222222222", name), role("123456789012", name));
            assert_eq!(
                pairs(&assumed, "/role_arn", "/caller"),
                [format!("{spoke} {hub}"), format!("{hub} none")]
            );
            let storage = aws
                .all("requests")
                .split_off(before)
                .into_iter()
                .filter(|it| it["service"] == "s3");
            assert_eq!(
                pairs(&storage.collect::<Vec<_>>(), "/service", "/role_arn"),
                [format!("s3 {spoke}")]
            );
        }
    }

    // One provider goes through the hub while the default account goes through it too.
    let accounts = accounts.replace("111111111111,", "111111111111, via: other,");
    ci.repo.write(
        "config.yaml",
        format!("backend: {{{AWS_STATE}, account: state}}\n{accounts}"),
    );
    std::fs::remove_dir_all(ci.repo.root.join(".yiac")).unwrap();
    ci.repo.stack(
        APP,
        "data.aws_caller_identity: {a: {}, b: {account: state}}",
    );
    let requests = ci.watch(&aws, "requests", "plan", "no changes");
    let callers = pairs(
        requests
            .iter()
            .filter(|it| it["action"] == "GetCallerIdentity"),
        "/service",
        "/role_arn",
    );
    assert_eq!(
        callers,
        ["111111111111", "123456789012"].map(|id| format!("sts {}", role(id, "plan")))
    );
}

#[test]
fn a_hub_that_cannot_serve_is_refused_and_a_production_hub_makes_production() {
    let repo = app("");
    let roles = "region: eu-west-1, plan_role: plan, apply_role: apply";
    for (hub, spoke, message) in [
        (
            roles.to_owned(),
            format!("{roles}, via: hbu"),
            "did you mean `hub`?",
        ),
        (
            roles.to_owned(),
            format!("{roles}, via: spoke"),
            "has a `via` of its own",
        ),
        (
            roles.replace("eu-west", "cn-north"),
            format!("{roles}, via: hub"),
            "different AWS partitions",
        ),
        (
            roles.replace(", apply_role: apply", ""),
            format!("{roles}, via: hub"),
            "the hub `hub` has no `apply_role`",
        ),
        (
            roles.to_owned(),
            "region: eu-west-1, via: hub".into(),
            "but no role",
        ),
        (
            roles.replace(": plan", r#": "a\nb""#),
            format!("{roles}, via: hub"),
            "a role's name, or its ARN",
        ),
        (
            format!("{roles}, production: true"),
            format!("{roles}, via: hub"),
            "refused in production",
        ),
    ] {
        let accounts =
            format!("{{hub: {{id: 111111111111, {hub}}}, spoke: {{id: 222222222222, {spoke}}}}}");
        repo.settings(
            APP,
            &format!("aws_accounts: {accounts}\ndefault_aws_account: spoke"),
        );
        repo.yiac("validate").exits(2).says(message);
    }
}

#[test]
fn aws_china_gets_its_own_audience() {
    let (mut ci, aws) = (
        Ci::new(app("resource.terraform_data: {a: {}}")),
        Service::aws(),
    );
    ci.repo.reach(&aws);
    let account = "aws_accounts: {cn: {id: 123456789012, region: cn-north-1, plan_role: plan, apply_role: apply}}";
    // The stand-in's bucket is outside China.
    ci.repo.write(
        "config.yaml",
        format!("backend: {{{AWS_STATE}, region: us-east-1}}\n{account}"),
    );
    let assumed = ci.watch(&aws, "assumed", "plan", "1 to create");
    assert_eq!(
        pairs(&assumed, "/role_arn", "/claims/aud"),
        ["arn:aws-cn:iam::123456789012:role/plan sts.amazonaws.com.cn"]
    );
}

#[test]
fn a_refresh_that_the_plan_identity_may_not_make_names_the_grant() {
    let (mut ci, aws) = (
        Ci::new(app("resource.terraform_data: {a: {}}")),
        Service::aws(),
    );
    ci.repo.reach(&aws);
    ci.repo.write(
        "config.yaml",
        format!("backend: {{{AWS_STATE}, account: state}}\n{AWS_ACCOUNTS}"),
    );
    aws.seed(json!({ "kms_buckets": ["acme-state"] }));
    ci.run("apply --yes").exits(0);
    ci.run("plan")
        .exits(1)
        .says("Grant `kms:Decrypt` on that key");

    // No stand-in has these data planes, so a module fails with each service's own words.
    let repo = app("");
    let code = "variable \"words\" { type = string }\nresource \"terraform_data\" \"this\" {\nlifecycle {\n\
                precondition {\ncondition = var.words == \"\"\nerror_message = var.words\n}\n}\n}\n";
    let refusals = [
        (
            "AccessDeniedException: User: plan is not authorized to perform: secretsmanager:GetSecretValue on resource",
            "Grant `secretsmanager:GetSecretValue`",
        ),
        (
            "Caller is not authorized to perform action on resource. Action: 'Microsoft.KeyVault/vaults/secrets/getSecret/action'",
            "Grant Key Vault Secrets User",
        ),
        (
            "Permission 'secretmanager.versions.access' denied for resource",
            "roles/secretmanager.secretAccessor",
        ),
        (
            "MissingSubscriptionRegistration: The subscription is not registered to use namespace 'Microsoft.App'",
            "az provider register",
        ),
        (
            "the 'Microsoft.Compute/EncryptionAtHost' feature is not enabled for this subscription",
            "az feature register",
        ),
    ];
    let entries: String = refusals
        .iter()
        .zip(1..)
        .map(|((words, _), at): (_, u8)| format!("  n{at}: {{words: {words:?}}}\n"))
        .collect();
    repo.write("modules/refusal/main.tf", code)
        .stack(APP, &format!("refusal:\n{entries}"));
    refusals
        .iter()
        .fold(repo.yiac("plan").exits(1), |outcome, (_, grant)| {
            outcome.says(grant)
        });
}

#[test]
fn an_azure_plan_registers_nothing_whichever_setting_the_code_uses() {
    let mut ci = Ci::new(Sandbox::empty());
    let azure = ci.repo.azure();
    ci.repo.env.remove("ARM_RESOURCE_PROVIDER_REGISTRATIONS");
    let mut stacks = String::new();
    for (name, argument) in [
        ("neither", "# resource_provider_registrations = \"none\""),
        ("older", "skip_provider_registration = true"),
        ("newer", "resource_provider_registrations = \"none\""),
    ] {
        let code = format!(
            "provider \"azurerm\" {{\nfeatures {{}}\n{argument}\n}}\ndata \"azurerm_client_config\" \"a\" {{}}\n"
        );
        ci.repo.write(&format!("{name}/main.tf"), code);
        stacks += &format!("  - {{path: {name}, environment: dev}}\n");
    }
    let config = format!(
        "backend: {{type: local, key: k}}\n{}stacks:\n{stacks}",
        subscriptions(&[("dev", "a")])
    );
    ci.repo.write("config.yaml", config);
    ci.run("plan").exits(0);

    // A YAML stack gets as far as the one read that Reader lacks.
    let namespace = format!(
        "/subscriptions/{}/resourceGroups/g/providers/Microsoft.ServiceBus/namespaces/orders",
        guid("a")
    );
    let rule = json!({ "id": format!("{namespace}/authorizationRules/send"), "type": "rule", "properties": {} });
    azure.seed(json!({ "resources": [rule], "denied": ["/listKeys"] }));
    ci.repo.stack(
        APP,
        &format!(
            "data.azurerm_servicebus_namespace_authorization_rule: {{a: {{name: send, namespace_id: {namespace}}}}}"
        ),
    );
    ci.run(&format!("plan {APP}"))
        .exits(1)
        .says("Add `Microsoft.ServiceBus/namespaces/*/listKeys/action`");
    assert!(
        azure
            .all("requests")
            .iter()
            .all(|it| !it["path"].as_str().unwrap().ends_with("/register"))
    );
}

#[test]
fn azurerm_3_is_given_the_only_variable_that_it_reads_and_azurerm_4_the_one_that_it_does_not_warn_of()
 {
    const OLDER: &str = "ARM_SKIP_PROVIDER_REGISTRATION=true";
    const NEWER: &str = "ARM_RESOURCE_PROVIDER_REGISTRATIONS=none";
    let mut repo = Sandbox::empty();
    // The mirror has no azurerm 3, so the engine stops as soon as it has shown its environment.
    let seen = repo.beside("seen");
    repo.wrap(
        "tofu",
        &format!(
            "case \"$*\" in *version*) ;; *) env | grep _REGISTRATION >{}; exit 1 ;; esac",
            seen.display()
        ),
    );
    repo.write(
        "config.yaml",
        format!(
            "{}stacks: [{{path: infra, environment: dev}}]",
            subscriptions(&[("dev", "a")])
        ),
    );
    let block = "provider \"azurerm\" {\nfeatures {}\n}\n";
    let lock = "provider \"registry.opentofu.org/hashicorp/azurerm\" {\nversion = \"3.117.1\"\n}\n";
    for (constraint, provider, lock, expected) in [
        ("~> 3.100", block, "", OLDER),
        (">= 3.0, < 4.0.0", block, "", OLDER),
        (">= 3.0", block, lock, OLDER),
        (">= 3.0, < 4.9", block, "", NEWER),
        ("~> 4.3", block, "", NEWER),
        ("~> 4.3", "", "", ""),
    ] {
        let required =
            format!("azurerm = {{\nsource = \"hashicorp/azurerm\"\nversion = \"{constraint}\"\n}}");
        repo.write(
            "infra/main.tf",
            format!("terraform {{\nrequired_providers {{\n{required}\n}}\n}}\n{provider}"),
        );
        repo.write("infra/.terraform.lock.hcl", lock)
            .yiac("plan")
            .exits(1);
        assert_eq!(repo.read(&seen).trim(), expected, "{constraint}");
    }
}

#[test]
fn a_plan_job_looks_up_the_azure_identity_that_will_apply() {
    let lookups = "data.azurerm_client_config: {own: {}}\ndata.azuread_client_config: {own: {}}\n";
    let reader = |kind: &str| {
        let values = ["id", "client_id", "object_id"]
            .map(|it| format!("!ref data.{kind}_client_config.own.{it}"));
        format!("  {kind}: {{input: [{}]}}\n", values.join(", "))
    };
    let yaml = format!(
        "{lookups}resource.terraform_data:\n{}{}",
        reader("azurerm"),
        reader("azuread")
    );
    let mut ci = Ci::new(app(&yaml));
    let _azure = ci.repo.azure();
    ci.repo.settings(APP, &subscriptions(&[("dev", "a")]));
    ci.run("plan")
        .exits(0)
        .says(&guid("a2"))
        .never_says(&guid("a1"))
        .says("`apply_object_id`");

    ci.run("apply --yes")
        .exits(0)
        .never_says("holds the identity");
    let applied = crate::attributes(&ci.repo, APP, "azurerm");
    let object_id = format!(
        "\"apply_object_id\":{},\"id\"",
        applied["input"]["value"][2]
    );
    ci.repo.settings(
        APP,
        &subscriptions(&[("dev", "a")]).replace("\"id\"", &object_id),
    );
    ci.run("plan").exits(0).says("Plan: no changes");
}
