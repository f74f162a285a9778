//! Which of two values under `policy` is the stricter. The key's name says how to compare them.

use serde_json::Value;

use crate::{Diagnostic, Span, matches_wildcards};

#[derive(Clone, Copy, PartialEq)]
enum Comparison {
    /// A list that is stricter the less it holds.
    Allowed,
    /// A list that is stricter the more it holds.
    Required,
    /// A number that is stricter the lower it is.
    Limit,
    /// Only the same value is known to be as strict. A map may have further keys.
    Exact,
}

const BOUNDARIES: &str = "permissions_boundaries";

fn comparison(key: &str) -> Comparison {
    match key {
        BOUNDARIES => Comparison::Allowed,
        "monthly_budget" => Comparison::Limit,
        _ if key.starts_with("allowed_") => Comparison::Allowed,
        _ if key.starts_with("required_") => Comparison::Required,
        _ if key.starts_with("max_") => Comparison::Limit,
        _ => Comparison::Exact,
    }
}

/// The bundled policy or the check that a key is for.
pub(super) fn policy_that_reads(key: &str) -> Option<&str> {
    match key {
        "allowed_regions" | "allowed_vm_skus" | "required_tags" | "naming" => Some(key),
        "monthly_budget" | "max_monthly_increase" => Some("infracost.budget"),
        BOUNDARIES => Some("iam_wildcards"),
        _ => None,
    }
}

/// Whether a key is known to ask nothing while it is unset, so that setting it can loosen nothing.
pub fn only_restricts(key: &str) -> bool {
    key != BOUNDARIES && policy_that_reads(key).is_some()
}

fn amount(value: &Value) -> Option<f64> {
    let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
    number.filter(|it| it.is_finite())
}

/// Whether an item of an allowed list admits no more than `list` does. The bundled policies ignore case and spaces.
fn is_admitted(key: &str, item: &Value, list: &[Value]) -> bool {
    let plain = |it: &Value| Some(it.as_str()?.to_lowercase().replace(' ', ""));
    list.iter()
        .any(|other| match (key, plain(other), plain(item)) {
            ("allowed_vm_skus", Some(pattern), Some(size)) => matches_wildcards(&pattern, &size),
            ("allowed_regions", Some(region), Some(own)) => region == own,
            _ => other == item,
        })
}

/// What is left of `own` once it asks all that `floor` does.
pub(super) fn stricter(key: &str, own: Option<&Value>, floor: &Value) -> Value {
    match (comparison(key), own, floor) {
        (Comparison::Allowed, Some(Value::Array(own)), Value::Array(least)) => {
            let admitted = own.iter().filter(|item| is_admitted(key, item, least));
            let admitted: Vec<_> = admitted.cloned().collect();
            // An empty list leaves a policy idle, and so allows everything.
            if admitted.is_empty() && key != BOUNDARIES {
                floor.clone()
            } else {
                admitted.into()
            }
        }
        (Comparison::Required, Some(Value::Array(own)), Value::Array(least)) => {
            let missing = least.iter().filter(|item| !own.contains(item));
            own.iter().chain(missing).cloned().collect()
        }
        (Comparison::Limit, Some(own), _)
            if amount(own).is_some() && amount(own) <= amount(floor) =>
        {
            own.clone()
        }
        (Comparison::Exact, Some(Value::Object(own)), Value::Object(least)) => {
            Value::Object(own.clone().into_iter().chain(least.clone()).collect())
        }
        _ => floor.clone(),
    }
}

/// Whether `new` is known to ask all that `old` does. Null stands for a key that is unset.
pub fn is_narrower(key: &str, new: &Value, old: &Value) -> bool {
    let was_idle = only_restricts(key) && (old.is_null() || *old == Value::Array(Vec::new()));
    let exempts_nothing = key == BOUNDARIES && new.is_null();
    new == old || was_idle || exempts_nothing || stricter(key, Some(new), old) == *new
}

/// The error for a floor whose value has not the shape that its key's name promises.
pub(super) fn check_floor(key: &str, value: &Value, span: &Span) -> Option<Diagnostic> {
    let is_list = value.is_array();
    let is_filled = value.as_array().is_some_and(|items| !items.is_empty());
    let wanted = match comparison(key) {
        Comparison::Allowed | Comparison::Required if !is_list => "a list",
        Comparison::Allowed if !is_filled && key != BOUNDARIES => "a list with at least one item",
        Comparison::Limit if amount(value).is_none() => "a number",
        Comparison::Exact if key == "naming" && !value.is_object() => "a map",
        _ => return None,
    };
    let message = format!("the floor of `policy.{key}` must be {wanted}");
    Some(Diagnostic::new(span, message, "correct it, or remove it"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::is_narrower;

    #[test]
    fn only_a_value_that_asks_as_much_is_narrower() {
        let cases = json!([
            ["allowed_regions", ["West Europe"], ["westeurope", "uksouth"], true],
            ["allowed_regions", ["westeurope", "eastus"], ["westeurope"], false],
            ["allowed_regions", [], ["westeurope"], false],
            ["allowed_regions", ["westeurope"], [], true],
            ["allowed_regions", "westeurope", ["westeurope"], false],
            ["allowed_vm_skus", ["T3.micro", "t3.n*"], ["t3.*"], true],
            ["allowed_vm_skus", ["t*"], ["t3.*"], false],
            ["allowed_ports", [443], [80, 443], true],
            ["permissions_boundaries", [], ["a"], true],
            ["permissions_boundaries", ["a"], [], false],
            ["permissions_boundaries", null, ["a"], true],
            ["allowed_regions", null, ["westeurope"], false],
            ["required_tags", ["team", "owner"], ["owner"], true],
            ["required_tags", ["team"], ["owner"], false],
            ["monthly_budget", "99.5", 100, true],
            ["monthly_budget", 101, 100, false],
            ["monthly_budget", "NaN", 100, false],
            ["naming", {"a": "x", "b": "y"}, {"a": "x"}, true],
            ["naming", {"a": ".*"}, {"a": "x"}, false],
            ["naming", {"a": null}, {"a": "x"}, false],
            ["exempt", ["a"], ["a", "b"], false],
        ]);
        for case in cases.as_array().into_iter().flatten() {
            let key = case[0].as_str().unwrap_or_default();
            assert_eq!(is_narrower(key, &case[1], &case[2]), case[3], "{case}");
        }
    }
}
