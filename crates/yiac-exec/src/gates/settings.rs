//! What a stack asks of a plan, and how a change lowers that.

use std::collections::BTreeSet;

use yiac_config::{Approval, Freeze, Gating, Ignore, Level, Resolved};
use yiac_repo::Consumer;
use yiac_stack::Stack;
use yiac_types::EnvironmentId;

/// The settings that decide whether a plan may apply.
#[derive(Clone, Default, PartialEq)]
pub struct GateSettings {
    pub gating: Gating,
    pub production: bool,
    pub approval: Approval,
    pub github_environment: String,
    /// The stack's environment, if the change deletes all of it.
    pub deleted_environment: Option<EnvironmentId>,
    pub freezes: Vec<Freeze>,
    pub ignored_drift: Vec<Ignore>,
}

impl GateSettings {
    pub fn of(resolved: &Resolved) -> Self {
        let Resolved {
            settings,
            production,
            github_environment,
            ..
        } = resolved;
        Self {
            gating: settings.gating.clone(),
            production: *production,
            approval: settings.approval,
            github_environment: github_environment.clone(),
            deleted_environment: None,
            freezes: settings.freezes.clone(),
            ignored_drift: settings.drift.ignore.clone(),
        }
    }

    /// What `base` asks of a stack: of the one with its state or its ID, or else of any new stack in that place.
    /// `None` if those settings do not load.
    pub fn in_base(base: &Consumer, stack: &Stack) -> Option<Self> {
        let (graph, own) = (&base.graph, stack.resolved.as_ref()?);
        let has_state = |other: &&Stack| {
            other.resolved.as_ref().is_some_and(|it| {
                it.backend.path == own.backend.path
                    && it.backend.location() == own.backend.location()
            })
        };
        let named = graph.find(&stack.id).map(|at| &graph.stacks[at]);
        match named
            .filter(has_state)
            .or_else(|| graph.stacks.iter().find(has_state))
            .or(named)
        {
            Some(same) => same.resolved.as_ref().map(Self::of),
            None => graph
                .inherited
                .resolve(stack.environment())
                .as_ref()
                .map(Self::of),
        }
    }

    /// How this asks less than `base`, or may.
    pub fn loosens(&self, base: &Self) -> Vec<String> {
        let (old, new) = (&base.gating, &self.gating);
        let added = new
            .waivers
            .iter()
            .filter(|waiver| !old.waivers.contains(waiver));
        let mut all: Vec<_> = added
            .map(|it| {
                format!(
                    "Waives `{}` on `{}`: {}",
                    it.policy,
                    it.resource,
                    it.terms()
                )
            })
            .collect();
        let added = new
            .volatile
            .iter()
            .filter(|item| !old.volatile.contains(item));
        all.extend(added.map(|it| {
            format!(
                "Leaves {} out of the approval: {}",
                it.subject(),
                it.terms()
            )
        }));
        let level = |gate_settings: &Self, name: &str| {
            yiac_config::levels::level_of(&gate_settings.gating, gate_settings.production, name)
        };
        let word = |level: Level| {
            serde_json::json!(level)
                .as_str()
                .unwrap_or_default()
                .to_owned()
        };
        for name in old
            .gates
            .keys()
            .chain(new.gates.keys())
            .collect::<BTreeSet<_>>()
        {
            let (was, is) = (level(base, name), level(self, name));
            all.extend(
                (is < was).then(|| format!("Lowers `{name}` from {} to {}", word(was), word(is))),
            );
        }
        let switched_off = old
            .scanners()
            .filter(|name| new.scanners().all(|it| it != *name));
        let switched_off =
            switched_off.chain((old.opa_enabled && !new.opa_enabled).then_some("opa"));
        all.extend(switched_off.map(|name| format!("Switches off `{name}`")));
        all.extend(
            old.policy
                .iter()
                .filter(|(key, value)| new.policy.get(*key) != Some(value))
                .map(|(key, _)| format!("Changes `policy.{key}`")),
        );
        all.extend((base.production && !self.production).then(|| "Takes away `production`".into()));
        all.extend((self.approval > base.approval).then(|| "Lowers `approval`".into()));
        let environment = &self.github_environment;
        all.extend(
            (*environment != base.github_environment)
                .then(|| format!("Moves approval to the GitHub environment `{environment}`")),
        );
        let is_lifted = |freeze: &&Freeze| !freeze.is_kept_by(&self.freezes, crate::today());
        let lifted = base.freezes.iter().filter(is_lifted);
        all.extend(lifted.map(|freeze| format!("Lifts or shortens the freeze {freeze}")));
        all
    }

    pub(crate) fn is_frozen(&self) -> bool {
        Freeze::on(crate::today(), &self.freezes).is_some()
    }
}

/// Whether `base` may judge this stack differently from how it judges itself.
pub fn differs(base: &Consumer, head: &Consumer, at: usize) -> bool {
    let stack = &head.graph.stacks[at];
    base.graph.policies != head.graph.policies
        || base.graph.unguarded(&head.graph).next().is_some()
        || GateSettings::in_base(base, stack) != stack.resolved.as_ref().map(GateSettings::of)
}
