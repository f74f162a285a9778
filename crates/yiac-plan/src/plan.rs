//! Reads the engine's plan JSON. Anything that is not understood is an error, never "no changes".

use std::sync::OnceLock;

use serde_json::Value;

use crate::diff::{Detail, Differ, extend};
use crate::foresight::Foresight;
use crate::redact::classify::{self, Context, Marks, NULL, Val, data};
use crate::{Action, Attribute, Change, Redactor, Safe, Secrets};

/// The attributes that tell which object a change is to, the best first.
const IDENTITIES: [&str; 4] = ["id", "arn", "self_link", "name"];

#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error("this is not plan JSON ({0}); make it with `tofu show -json PLANFILE`")]
    NotAPlan(String),
    #[error("the plan is marked as {0}, so it does not show all that would change")]
    Partial(&'static str),
    #[error(
        "the plan has resources but no `resource_changes`, so it does not show what would change; \
         give the whole output of `tofu show -json`, for a plan that is not `-refresh-only`"
    )]
    NoChanges,
    #[error("the plan holds an action that this release does not know: {0}")]
    UnknownAction(Safe),
}

#[derive(Default)]
pub struct Plan {
    /// Resources by address, then outputs.
    pub changes: Vec<Change>,
    redacted: OnceLock<Value>,
    /// The whole plan as the engine wrote it, secrets and all: what local gates read.
    pub unredacted: Value,
    /// Knows this plan's secrets, for any later text about it.
    pub redactor: Redactor,
    /// The engine says that it leaves something out, as it does after `-target`.
    pub is_partial: bool,
    pub foresight: Foresight,
}

impl Plan {
    /// Adds the plan's own secrets to `secrets`.
    pub fn read(json: &str, secrets: &mut Secrets) -> Result<Self, PlanError> {
        let mut raw: Value =
            serde_json::from_str(json).map_err(|error| PlanError::NotAPlan(error.to_string()))?;
        check_whole(&raw)?;
        classify::mark_variables(&mut raw);
        let classified = classify::plan(&raw);
        secrets.learn_classified_plan(&classified);
        let redactor = secrets.redactor();

        let reader = Reader(&redactor);
        let mut changes = Vec::new();
        for resource in raw["resource_changes"].as_array().into_iter().flatten() {
            changes.extend(reader.resource(resource)?);
        }
        changes.extend(
            raw["action_invocations"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|it| reader.invocation(it)),
        );
        changes.sort_by(|a, b| a.address.cmp(&b.address));
        crate::drift::mark_outside(&mut changes, &raw);
        for (name, change) in raw["output_changes"].as_object().into_iter().flatten() {
            changes.extend(reader.output(name, change)?);
        }
        let foresight = Foresight::of(&raw, secrets.code());
        Ok(Self {
            changes,
            redacted: OnceLock::new(),
            redactor,
            foresight,
            is_partial: raw["complete"] == false,
            unredacted: raw,
        })
    }

    /// The whole plan, redacted: what may be sent to an outside service. Most plans are never asked for it.
    pub fn redacted(&self) -> &Value {
        let redact = || self.redactor.json(&classify::plan(&self.unredacted));
        self.redacted.get_or_init(redact)
    }
}

/// A state file's outputs by name, redacted.
pub fn outputs(state: &Value, mut secrets: Secrets) -> Value {
    secrets.learn_state(state);
    let redactor = secrets.redactor();
    let outputs = state["outputs"].as_object().into_iter().flatten();
    let classified = outputs.map(|(name, it)| {
        (
            name.as_str(),
            redactor.output(name, &it["value"], &it["sensitive"]),
        )
    });
    redactor.json(&Val::Map(classified.collect()))
}

/// Whether a module of `planned_values` or `prior_state` has a resource that is not a data source.
fn has_resources(module: &Value) -> bool {
    let all = |key: &str| module[key].as_array().into_iter().flatten();
    all("resources").any(|it| it["mode"] != "data" && it["mode"] != "ephemeral")
        || all("child_modules").any(has_resources)
}

fn check_whole(plan: &Value) -> Result<(), PlanError> {
    let version = plan["format_version"].as_str().unwrap_or("1.0");
    let is_list = |key: &str| plan[key].is_array() || plan[key].is_null();
    let outputs = &plan["output_changes"];
    if ![
        "planned_values",
        "resource_changes",
        "output_changes",
        "errored",
    ]
    .iter()
    .any(|key| plan.get(key).is_some())
    {
        Err(PlanError::NotAPlan(
            "it has no `planned_values` or `resource_changes`".into(),
        ))
    } else if !is_list("resource_changes")
        || !is_list("action_invocations")
        || !(outputs.is_object() || outputs.is_null())
    {
        Err(PlanError::NotAPlan(
            "its changes are not in the engine's format".into(),
        ))
    } else if !version.starts_with("1.") && !version.starts_with("0.") {
        Err(PlanError::NotAPlan(
            "its `format_version` is newer than 1".into(),
        ))
    } else if plan["errored"] == true {
        Err(PlanError::Partial("errored"))
    } else if plan["deferred_changes"]
        .as_array()
        .is_some_and(|deferred| !deferred.is_empty())
    {
        Err(PlanError::Partial("deferred"))
    } else if plan["resource_changes"][0].is_null()
        && [&plan["planned_values"], &plan["prior_state"]["values"]]
            .iter()
            .any(|it| has_resources(&it["root_module"]))
    {
        Err(PlanError::NoChanges)
    } else {
        Ok(())
    }
}

struct Reader<'a>(&'a Redactor);

impl Reader<'_> {
    /// `None` for a data source or an ephemeral resource.
    fn change(
        &self,
        address: &str,
        change: &Value,
        [before, after]: [&Val; 2],
    ) -> Result<Option<Change>, PlanError> {
        let actions: Vec<_> = change["actions"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|it| it.as_str().unwrap_or("?"))
            .collect();
        let action = match actions[..] {
            ["read" | "open"] => return Ok(None),
            ["no-op"] => Action::Keep,
            ["create"] => Action::Create,
            ["update"] => Action::Update,
            ["delete"] => Action::Delete,
            ["forget"] => Action::Forget,
            ["delete", "create"] => Action::Replace,
            ["create", "delete"] => Action::ReplaceAhead,
            ["create", "forget"] | ["forget", "create"] => Action::Supersede,
            _ => {
                return Err(PlanError::UnknownAction(
                    self.0.text(&format!("{actions:?} on {address}")),
                ));
            }
        };
        let forcing = change["replace_paths"]
            .as_array()
            .map_or(&[][..], Vec::as_slice);
        let differences = |detail| self.attributes([before, after], forcing, detail);
        let attributes = match action {
            Action::Keep | Action::Forget => Vec::new(),
            Action::Update => Some(differences(Detail::Usual))
                .filter(|found| !found.is_empty())
                .unwrap_or_else(|| differences(Detail::Every)),
            _ => differences(Detail::SkipsEmpty),
        };
        let import = |it: &Value| {
            it["id"]
                .as_str()
                .map_or_else(|| it["identity"].to_string(), str::to_owned)
        };
        let import_id = change
            .get("importing")
            .filter(|it| !it.is_null())
            .map(|it| self.0.string(&import(it)));
        Ok(Some(Change {
            import_id,
            ..self.bare(address, action, attributes)
        }))
    }

    fn bare(&self, address: &str, action: Action, attributes: Vec<Attribute>) -> Change {
        Change::bare(self.0.address(address), action, attributes)
    }

    fn attributes(
        &self,
        [before, after]: [&Val; 2],
        forcing: &[Value],
        detail: Detail,
    ) -> Vec<Attribute> {
        let mut differ = Differ {
            redactor: self.0,
            forcing,
            detail,
            found: Vec::new(),
        };
        differ.compare(before, after, &mut Vec::new());
        differ.found
    }

    fn resource(&self, resource: &Value) -> Result<Option<Change>, PlanError> {
        let address = resource["address"]
            .as_str()
            .ok_or_else(|| PlanError::NotAPlan("a change has no address".into()))?;
        let deposed = resource["deposed"]
            .as_str()
            .map(|key| format!("{address} (deposed {key})"));
        let (written, context) = (&resource["change"], Context::of_resource(resource));
        let before = data(
            &written["before"],
            Marks::of(&written["before_sensitive"]),
            context,
        );
        let marks = Marks {
            sensitive: &written["after_sensitive"],
            unknown: &written["after_unknown"],
        };
        let after = data(&written["after"], marks, context);
        let change = self.change(
            deposed.as_deref().unwrap_or(address),
            written,
            [&before, &after],
        )?;
        let Some(mut change) = change.filter(|_| resource["mode"] != "data") else {
            return Ok(None);
        };
        let identity = IDENTITIES
            .iter()
            .find_map(|name| before.get(name).filter(|it| it.raw().is_string()));
        change.id = identity.and_then(|it| Some(Safe(self.0.json(it).as_str()?.to_owned())));
        change.moved_from = resource["previous_address"]
            .as_str()
            .filter(|from| *from != address)
            .map(|from| self.0.address(from));
        change.reason = change
            .destroys()
            .then(|| self.0.name(&reason(resource)))
            .filter(|reason| !reason.is_empty());
        Ok(Some(change).filter(|it| {
            it.action != Action::Keep || it.moved_from.is_some() || it.import_id.is_some()
        }))
    }

    fn output(&self, name: &str, written: &Value) -> Result<Option<Change>, PlanError> {
        let before = self
            .0
            .output(name, &written["before"], &written["before_sensitive"]);
        let after = self
            .0
            .output(name, &written["after"], &written["after_sensitive"]);
        let after = after.with_unknown(&written["after_unknown"]);
        let change = self.change(&format!("output.{name}"), written, [&before, &after])?;
        Ok(change
            .map(|change| Change {
                is_output: true,
                ..change
            })
            .filter(|it| it.action != Action::Keep))
    }

    fn invocation(&self, invocation: &Value) -> Change {
        let marks = Marks {
            sensitive: &invocation["config_sensitive"],
            unknown: &invocation["config_unknown"],
        };
        let arguments = data(&invocation["config_values"], marks, Context::Ordinary);
        let attributes = self.attributes([&Val::Scalar(&NULL), &arguments], &[], Detail::Usual);
        self.bare(
            invocation["address"].as_str().unwrap_or("action"),
            Action::Invoke,
            attributes,
        )
    }
}

fn reason(resource: &Value) -> String {
    let paths = resource["change"]["replace_paths"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_array);
    let paths: Vec<_> = paths
        .map(|steps| {
            format!(
                "`{}`",
                steps
                    .iter()
                    .fold(String::new(), |path, it| extend(&path, it))
            )
        })
        .collect();
    match resource["action_reason"].as_str().unwrap_or_default() {
        _ if resource["deposed"].is_string() => "left over from a failed replacement".into(),
        "replace_because_tainted" => "an earlier apply left it tainted".into(),
        "replace_by_request" => "a replacement was asked for".into(),
        "replace_by_triggers" => "`replace_triggered_by` fired".into(),
        _ if !paths.is_empty() => format!("{} cannot change in place", paths.join(", ")),
        deletion if deletion.starts_with("delete_because") => "no longer declared".into(),
        other => other.replace('_', " "),
    }
}
