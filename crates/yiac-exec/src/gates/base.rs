//! Holds a change to the gates of its base too, so that a change cannot loosen the gates that judge it.

use yiac_gates::Unusable;
use yiac_plan::{Finding, Safe};
use yiac_repo::Consumer;

use crate::{GateSettings, Gates, Target};

impl Gates<'_> {
    /// The stack's own gate settings, and then any others that it is held to, each with the consumer whose policies go with it.
    pub(super) fn all_gate_settings<'t>(
        &'t self,
        target: &Target<'t>,
    ) -> Vec<(&'t Consumer, GateSettings)> {
        let Ok(resolved) = target.resolved() else {
            return Vec::new();
        };
        let mut own = GateSettings::of(resolved);
        let mut other = target.base.map(|base| {
            (
                base,
                GateSettings::in_base(base, target.stack()).unwrap_or(own.clone()),
            )
        });
        if target.is_deleted(self.consumer) {
            // Its own settings went with its folder, so a waiver for that can only be further up.
            other = Some((target.consumer, own.clone()));
            let above = self
                .consumer
                .graph
                .inherited
                .resolve(target.stack().environment())
                .into_iter()
                .flat_map(|it| it.settings.gating.waivers.clone());
            own.gating
                .waivers
                .extend(above.filter(|waiver| !resolved.settings.gating.waivers.contains(waiver)));
            let environment = target.stack().environment();
            let mut left = self.consumer.graph.stacks.iter();
            own.deleted_environment = left
                .all(|it| it.environment() != environment)
                .then(|| environment.clone());
        }
        [(self.consumer, own)].into_iter().chain(other).collect()
    }

    /// The waivers and weaker gates that a change brings to a stack.
    pub(crate) fn loosened(&self, target: &Target) -> Vec<Safe> {
        let [(_, own), (base, gate_settings)] = &self.all_gate_settings(target)[..] else {
            return Vec::new();
        };
        let mut all = own.loosens(gate_settings);
        all.extend(altered_policies(base, self.consumer));
        all.into_iter().map(Safe::from_input).collect()
    }

    /// Whether the base's policies do not load, and the stack's code is the base's, so that its plan was already pending.
    pub(super) async fn only_repairs_policies(&self, target: &Target<'_>) -> bool {
        let content = |consumer: &Consumer| {
            let code = consumer
                .code_of(
                    consumer.graph.find(target.id())?,
                    self.host,
                    &Default::default(),
                )
                .ok()?;
            let files = code
                .module_files()
                .map(|(path, file)| (path.clone(), file.bytes.clone()));
            Some((code.to_json(), Vec::from_iter(files)))
        };
        let Some(base) = target.base.filter(|base| base.runs_own_policies()) else {
            return false;
        };
        let Some(policies) = self.policies_of(base) else {
            return false;
        };
        let is_broken = matches!(
            self.check_policies(policies).await,
            Err(Unusable::Mistakes(_))
        );
        is_broken && content(base).is_some_and(|then| Some(then) == content(self.consumer))
    }
}

/// How the repository's own policies, and the modules that `stateful` guards, may ask less in `head`.
pub(super) fn altered_policies(base: &Consumer, head: &Consumer) -> Vec<String> {
    let (old, new) = (&base.graph, &head.graph);
    let altered = old
        .policies
        .iter()
        .filter(|(path, hash)| new.policies.get(*path) != Some(hash));
    let mut all: Vec<_> = altered
        .map(|(path, _)| format!("Changes or removes `{path}`"))
        .collect();
    let added = new
        .policies
        .keys()
        .filter(|path| !old.policies.is_empty() && !old.policies.contains_key(*path));
    all.extend(added.map(|path| format!("Adds `{path}`, which other policies may read")));
    let unguarded = old.unguarded(new).filter(|(_, is_used)| *is_used);
    all.extend(
        unguarded.map(|(name, _)| format!("Changes what the module `{name}` marks as stateful")),
    );
    all
}

/// Refuses a change of resources that comes with a change of who approves it, or that lifts the freeze on it.
pub(super) fn refusal(
    target: &Target,
    all_gate_settings: &[(&Consumer, GateSettings)],
) -> Option<Finding> {
    let is_unknown = target
        .base
        .is_some_and(|base| GateSettings::in_base(base, target.stack()).is_none());
    let has_environment = |base: &Consumer| {
        base.graph
            .stacks
            .iter()
            .any(|it| it.environment() == target.stack().environment())
    };
    let refusal = match all_gate_settings {
        [_, _] if is_unknown => Some((
            "gates",
            "The base's settings do not load, so its gates are unknown. Repair them in a change of their own.",
        )),
        [(_, own), (_, base)] if own.approval > base.approval => Some((
            "approval",
            "This lowers `approval`, and also changes resources. Lower it in a change of its own.",
        )),
        [(_, own), (_, base)] if base.is_frozen() && !own.is_frozen() => Some((
            "freezes",
            "This lifts a freeze that is in force, and also changes resources. Lift it in a change of its own.",
        )),
        [(_, own), (then, base)]
            if base.production
                && own.github_environment != base.github_environment
                && has_environment(then) =>
        {
            Some((
                "approval",
                "This gives production another `github_environment`, and also changes resources. Do that in a change of its own.",
            ))
        }
        _ => None,
    };
    refusal.map(|(policy, message)| Finding::general(policy, message, true))
}
