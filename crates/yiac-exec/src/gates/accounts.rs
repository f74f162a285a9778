//! Holds a plan to the platform's rules for accounts. It shows routes that settings do not, such as a role in a
//! stack's own provider block, or a resource's own `project`.

use std::collections::BTreeSet;

use serde_json::Value;
use yiac_config::{AccountRules, Cloud, accounts_in_arguments};
use yiac_plan::{Finding, Plan};

const POLICY: &str = "accounts";

/// The arguments in which a resource says where it lives. Others, such as a `role_arn`, only point at something.
const HOME_ARGUMENTS: [&str; 5] = ["arn", "id", "scope", "parent_id", "project"];

/// No level or waiver lets these findings pass.
pub(super) fn findings(rules: &AccountRules, plan: &Plan, production: bool) -> Vec<Finding> {
    if rules.is_empty() {
        return Vec::new();
    }
    let mut named = named_by_providers(&plan.unredacted);
    named.extend(named_by_resources(&plan.unredacted));
    let mut seen = BTreeSet::new();
    named.retain(|(id, _)| seen.insert(id.to_lowercase()));
    let objection = |(id, source): (String, String)| {
        let is_unmarked = !production && rules.is_production(&id);
        let message = match rules.refusal(&id) {
            Some(why) => format!("{source} is refused: {why}."),
            None if is_unmarked => format!(
                "{source} uses the account `{id}`, which the platform marks as production. Set `production: true` for this stack."
            ),
            None => return None,
        };
        Some(Finding {
            message: plan.redactor.text(&message),
            ..Finding::general(POLICY, "", true)
        })
    };
    named.into_iter().filter_map(objection).collect()
}

/// Takes a provider's source, such as `registry.opentofu.org/hashicorp/aws`.
fn cloud_of(provider: &Value) -> Option<Cloud> {
    Cloud::of(provider.as_str()?.rsplit('/').next()?)
}

/// Each account's ID, with words for the provider that names it.
fn named_by_providers(plan: &Value) -> Vec<(String, String)> {
    let providers = plan["configuration"]["provider_config"].as_object();
    let mut named = Vec::new();
    for (name, provider) in providers.into_iter().flatten() {
        let Some(cloud) = cloud_of(&provider["full_name"]).or(cloud_of(&provider["name"])) else {
            continue;
        };
        // A module's variables are not in the plan.
        let variables = match provider.get("module_address") {
            Some(_) => &Value::Null,
            None => &plan["variables"],
        };
        let ids = accounts_in_arguments(cloud, "", &known(&provider["expressions"], variables));
        named.extend(
            ids.into_iter()
                .map(|id| (id, format!("The provider `{name}`"))),
        );
    }
    named
}

/// The values of a block's expressions, as far as the plan shows them.
fn known(expression: &Value, variables: &Value) -> Value {
    if let Some(constant) = expression.get("constant_value") {
        return constant.clone();
    }
    if let Some(references) = expression["references"].as_array() {
        let values = references.iter().filter_map(|reference| {
            variables[reference.as_str()?.strip_prefix("var.")?]["value"].as_str()
        });
        // The plan does not say how an expression uses a variable, so only a whole ARN or GUID counts.
        let is_guid = |text: &str| text.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
        return (values.filter(|it| it.starts_with("arn:") || is_guid(it))).collect();
    }
    match expression {
        Value::Array(blocks) => blocks.iter().map(|it| known(it, variables)).collect(),
        Value::Object(fields) => (fields.iter())
            .map(|(name, it)| (name.clone(), known(it, variables)))
            .collect(),
        _ => Value::Null,
    }
}

/// Each account's ID, with words for a changing resource that lives there.
fn named_by_resources(plan: &Value) -> Vec<(String, String)> {
    let mut named = Vec::new();
    for resource in plan["resource_changes"].as_array().into_iter().flatten() {
        let change = &resource["change"];
        let is_left_alone = matches!(
            change["actions"][0].as_str(),
            Some("no-op" | "read" | "forget")
        );
        let Some(cloud) = cloud_of(&resource["provider_name"]).filter(|_| !is_left_alone) else {
            continue;
        };
        let address = resource["address"].as_str().unwrap_or_default();
        for values in [&change["before"], &change["after"]] {
            let ids = HOME_ARGUMENTS.map(|name| accounts_in_arguments(cloud, name, &values[name]));
            named.extend(
                ids.concat()
                    .into_iter()
                    .map(|id| (id, format!("`{address}`"))),
            );
        }
    }
    named
}
