//! What one commit's settings and policies ask of a plan.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use futures::future::join_all;
use serde_json::json;
use yiac_config::levels::{STATEFUL, level_in, lineage, scanner_of};
use yiac_config::{Gating, Level, suggest};
use yiac_plan::{Change, Plan};

use crate::{Bundled, OPA, Policies, RawFinding, Subject};

/// A change is held to its own requirements, and to those of its base.
pub struct Requirements<'a> {
    pub gating: &'a Gating,
    pub production: bool,
    pub bundled: &'a Bundled,
    pub own: Option<&'a Policies>,
    /// The platform team's policies, and those of `--policy`. These run even where `opa_enabled` is off.
    pub asked_for: &'a [Policies],
    /// The addresses that the plan destroys, and that their modules say hold data.
    pub stateful: BTreeSet<String>,
}

impl Requirements<'_> {
    /// The consumer's folders of policies that run.
    fn folders(&self) -> impl Iterator<Item = &Policies> {
        self.own
            .filter(|_| self.gating.opa_enabled)
            .into_iter()
            .chain(self.asked_for)
    }

    /// The findings of the Rego policies, each with its gate.
    pub(crate) async fn evaluate(
        &self,
        plan: &Plan,
        changes: &HashMap<&str, &Change>,
        subject: &Subject<'_>,
    ) -> Vec<(&'static str, RawFinding)> {
        let stateful = changes
            .iter()
            .filter(|(_, change)| self.stateful.contains(&*change.address));
        let yiac = json!({
            "policy": self.gating.policy,
            "stack": subject.stack,
            "production": self.production,
            "stateful": stateful.map(|(address, _)| (address, true)).collect::<BTreeMap<_, _>>(),
        });
        let bundled = if self.gating.opa_enabled {
            self.bundled.clone()
        } else {
            self.bundled.only(STATEFUL)
        };
        let destroyed = changes.iter().filter(|(_, change)| change.destroys());
        let waiver_names: BTreeMap<_, _> = destroyed
            .map(|(address, change)| (address, format!("{}:{}", subject.stack, change.label)))
            .collect();
        let (input, mut data) = (plan.unredacted.clone(), json!({ "yiac": yiac }));
        data["yiac"]["waiver_names"] = json!(waiver_names);
        data["yiac"]["whole_environment"] = json!(subject.whole_environment);
        let (bundled, own) = tokio::join!(
            tokio::task::spawn_blocking(move || bundled.evaluate(input, data)),
            join_all(
                self.folders()
                    .map(|folder| folder.evaluate(plan, &yiac, &subject.toolbox))
            ),
        );
        let bundled = bundled
            .unwrap_or_else(|error| vec![RawFinding::broken(OPA, &error.to_string())])
            .into_iter();
        let bundled = bundled.map(|it| {
            (
                if it.policy == STATEFUL || it.is_broken {
                    STATEFUL
                } else {
                    OPA
                },
                it,
            )
        });
        bundled
            .chain(own.into_iter().flatten().map(|it| {
                // Only its main message has been checked for a disguised secret.
                (
                    OPA,
                    RawFinding {
                        waived_message: None,
                        ..it
                    },
                )
            }))
            .collect()
    }

    /// The level of one of `gate`'s findings.
    pub(crate) fn level(&self, gate: &str, finding: &RawFinding) -> Level {
        let level = |policy: &str| level_in(self.gating, self.production, gate, policy);
        // A scanner's own severity gives way to a level that names the check.
        let is_named =
            Gating::SCANNERS.contains(&gate) && self.gating.gates.contains_key(&finding.policy);
        match gate {
            _ if finding.is_warning && !is_named => Level::Advisory,
            STATEFUL => level(STATEFUL),
            // Any of its policies could have been the one to object.
            _ if finding.is_broken => {
                let is_own = |name: &&String| scanner_of(name).unwrap_or(OPA) == gate;
                self.gating
                    .gates
                    .keys()
                    .filter(is_own)
                    .map(|name| level(name))
                    .fold(level(gate), Level::max)
            }
            _ => level(&finding.policy),
        }
    }

    /// The names under `gates` that set the level of nothing.
    pub(crate) fn misspelt(&self) -> Vec<RawFinding> {
        let own: Option<Vec<_>> = self
            .own
            .into_iter()
            .chain(self.asked_for)
            .map(Policies::packages)
            .collect();
        // Policies that were not compiled may have any name.
        let (Some(bundled), Some(own)) = (self.bundled.packages(), own) else {
            return Vec::new();
        };
        let packages = bundled
            .into_iter()
            .chain(own.iter().flatten().map(String::as_str));
        let known: BTreeSet<_> = packages
            .flat_map(lineage)
            .chain([OPA])
            .chain(Gating::SCANNERS)
            .collect();
        let is_unknown =
            |name: &&String| !known.contains(name.as_str()) && scanner_of(name).is_none();
        let raise = |name: &String| RawFinding {
            policy: "gates".into(),
            message: format!(
                "No gate or policy is called `{name}`, so its level does nothing: {}",
                suggest(name, known.iter().copied())
            ),
            ..RawFinding::default()
        };
        self.gating
            .gates
            .keys()
            .filter(is_unknown)
            .map(raise)
            .collect()
    }
}
