//! A floor is the least that a stack's settings may ask, and the default for those that the consumer leaves out.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::policy_data::{check_floor, is_narrower, policy_that_reads, stricter};
use crate::layers::DEFAULTS_FILE;
use crate::levels::{gate_of, level_of, lineage, scanner_of};
use crate::{Approval, Diagnostic, Level, Node, Settings, Span};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct WrittenFloor {
    gates: BTreeMap<String, Level>,
    approval: Option<Approval>,
    policy: BTreeMap<String, Value>,
}

/// Each part comes with its place in the rules file.
pub(super) struct Floor {
    gates: BTreeMap<String, (Level, Span)>,
    approval: Option<(Approval, Span)>,
    policy: BTreeMap<String, (Value, Span)>,
}

/// Where the consumer wrote a setting. The platform's own defaults give way to a floor without an error.
fn consumers_line<'a>(written: &'a Node, path: &[&str]) -> Option<&'a Span> {
    let node = path.iter().try_fold(written, |node, key| node.get(key))?;
    Some(&node.span).filter(|span| span.path() != DEFAULTS_FILE)
}

fn word(value: impl serde::Serialize) -> String {
    json!(value).as_str().unwrap_or_default().to_owned()
}

impl Floor {
    /// `beneath` is the floor of all stacks, if this is production's.
    pub fn new(
        floor: WrittenFloor,
        written: &Node,
        beneath: Option<&Self>,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        let span = |path: &[&str]| {
            let node = path.iter().try_fold(written, |node, key| node.get(key));
            node.unwrap_or(written).span.clone()
        };
        let mut new = Self {
            gates: BTreeMap::new(),
            approval: floor.approval.map(|it| (it, span(&["approval"]))),
            policy: BTreeMap::new(),
        };
        for (name, level) in floor.gates {
            let span = span(&["gates", &name]);
            new.gates.insert(name, (level, span));
        }
        for (key, value) in floor.policy.into_iter().filter(|(_, it)| !it.is_null()) {
            let span = span(&["policy", &key]);
            errors.extend(check_floor(&key, &value, &span));
            // A stack that could meet only one of the two floors would have no valid setting.
            if let Some((wider, at)) = beneath.and_then(|it| it.policy.get(&key))
                && !is_narrower(&key, &stricter(&key, Some(&value), wider), &value)
            {
                let message = format!("no `policy.{key}` can meet both this floor and {at}");
                let help = "make production's value a narrower one than that of `all`";
                errors.push(Diagnostic::new(&span, message, help));
            }
            // Data is no floor if a consumer may switch off the policy that reads it.
            if let Some(policy) = policy_that_reads(&key)
                && [&new]
                    .into_iter()
                    .chain(beneath)
                    .all(|it| it.level(policy).is_none())
            {
                let level = (Level::SoftMandatory, span.clone());
                new.gates.insert(policy.to_owned(), level);
            }
            new.policy.insert(key, (value, span));
        }
        new
    }

    /// The most specific of this floor's levels that covers a name under `gates`.
    fn level(&self, name: &str) -> Option<&(Level, Span)> {
        let mut names = lineage(name).chain([gate_of(name)]);
        names.find_map(|name| self.gates.get(name))
    }

    /// Gives an error for each setting that had to be raised, and that the consumer had `written`.
    pub fn raise(
        &self,
        settings: &mut Settings,
        production: bool,
        written: &Node,
    ) -> Vec<Diagnostic> {
        let mut breaches = Vec::new();
        let mut refuse = |path: &[&str], floor: &Span, least: &str| {
            let setting = path.join(".");
            let message = format!("`{setting}` is below the platform's floor, at {floor}");
            let help = format!("remove it, or write {least}");
            let line = consumers_line(written, path);
            breaches.extend(line.map(|line| Diagnostic::new(line, message, help)));
        };
        let gating = &mut settings.gating;
        let own = gating.clone();
        for (name, level) in &mut gating.gates {
            if let Some((least, at)) = self.level(name).filter(|(least, _)| *least > *level) {
                refuse(&["gates", name], at, &format!("`{}`", word(least)));
                *level = *least;
            }
        }
        for (name, (least, at)) in &self.gates {
            // Naming a scanner's check would make it block, which a floor of `advisory` does not ask for.
            let level = level_of(&own, production, name).max(*least);
            let is_idle = *least == Level::Advisory && scanner_of(name).is_some();
            if !is_idle || level != level_of(gating, production, name) {
                gating.gates.insert(name.clone(), level);
            }
            let gate = gate_of(name);
            if let Some(is_on) = gating.switch(gate).filter(|is_on| !**is_on) {
                refuse(&[&format!("{gate}_enabled")], at, "`true`");
                *is_on = true;
            }
        }
        for (key, (least, at)) in &self.policy {
            let own = gating.policy.get(key).filter(|it| !it.is_null());
            let raised = stricter(key, own, least);
            // A map merges with the floor's, as it does with the layers below it.
            let is_kept = |own: &Value| match own.as_object() {
                Some(own) => own.iter().all(|(k, it)| it.is_null() || raised[k] == *it),
                None => *own == raised,
            };
            if !own.is_none_or(is_kept) {
                refuse(&["policy", key], at, &format!("`{raised}`"));
            }
            gating.policy.insert(key.clone(), raised);
        }
        // The strictest mode sorts first.
        if let Some((least, at)) = &self.approval
            && settings.approval > *least
        {
            refuse(&["approval"], at, &format!("`{}`", word(least)));
            settings.approval = *least;
        }
        breaches
    }
}
