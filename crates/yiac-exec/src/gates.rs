//! Gathers what a stack's plan is held to: its own standard and, for a change, its base's.

use yiac_error::place;
use yiac_gates::{Bundled, Policies, Requirements, Subject, Toolbox, Unusable, judge};
use yiac_plan::{Finding, Plan, Safe, StackReport};
use yiac_repo::Consumer;
use yiac_stack::Root;

use crate::gate_settings::GateSettings;
use crate::{Session, Target};

/// In UTC, so that a laptop and a runner agree on what has expired.
pub fn today() -> jiff::civil::Date {
    jiff::Timestamp::now()
        .to_zoned(jiff::tz::TimeZone::UTC)
        .date()
}

impl Session<'_> {
    /// The bundled policies judge only changes; anyone else's may read the whole plan.
    pub fn reads_unchanged_plans(&self, target: &Target) -> bool {
        target.is_judged && !(self.asked_for.is_empty() && self.consumer.graph.policies.is_empty())
    }

    fn toolbox<'t>(
        &'t self,
        root: &'t Root,
        var: &'t dyn Fn(&str) -> Option<String>,
    ) -> Toolbox<'t> {
        let own = root
            .files
            .iter()
            .filter_map(|(path, file)| Some((path.strip_prefix("consumer/")?, &file.bytes[..])));
        let Consumer {
            graph,
            platform,
            checksums,
            ..
        } = self.consumer;
        let (store, env) = (self.host.store(), self.host.scanner_env());
        Toolbox {
            versions: &graph.pins.tools,
            checksums,
            store,
            env,
            var,
            platform: &**platform,
            modules: own.collect(),
        }
    }

    /// `opa`, a scanner or Terragrunt, from PATH or else its pinned release.
    pub async fn tool(&self, name: &str) -> Result<std::path::PathBuf, String> {
        self.toolbox(&Root::default(), &|name| self.variable(name))
            .find(name)
            .await
    }

    /// Has `opa` compile these policies, and gives any warning about their data files.
    pub async fn check_policies(&self, policies: &Policies) -> Result<Option<String>, Unusable> {
        let (root, var) = (Root::default(), |name: &str| self.variable(name));
        policies
            .check(&self.toolbox(&root, &var))
            .await
            .map(|warning| warning.map(str::to_owned))
    }

    /// A gate's key or setting, from the workflow's `stack-secrets` or the environment.
    fn variable(&self, name: &str) -> Option<String> {
        self.host
            .secret(name)
            .map(|it| secrecy::ExposeSecret::expose_secret(&it).to_owned())
    }

    /// A consumer's policies. Where they are the same as the head's, those serve, so that they are compiled once.
    fn policies_of<'t>(&'t self, consumer: &'t Consumer) -> Option<&'t Policies> {
        if consumer.graph.policies == self.consumer.graph.policies {
            self.consumer
        } else {
            consumer
        }
        .policies()
    }

    /// The stack's own gate settings, and then any other that it is held to, each with the consumer whose policies go with it.
    fn all_gate_settings<'t>(&'t self, target: &Target<'t>) -> Vec<(&'t Consumer, GateSettings)> {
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
                .flat_map(|it| it.settings.gating.waivers);
            own.gating
                .waivers
                .extend(above.filter(|waiver| !resolved.settings.gating.waivers.contains(waiver)));
        }
        [(self.consumer, own)].into_iter().chain(other).collect()
    }

    /// The waivers and weaker gates that a change brings to a stack.
    pub fn loosened(&self, target: &Target) -> Vec<Safe> {
        let [(_, own), (base, gate_settings)] = &self.all_gate_settings(target)[..] else {
            return Vec::new();
        };
        let (old, new) = (&base.graph, &self.consumer.graph);
        let mut all = own.loosens(gate_settings);
        let altered = old
            .policies
            .iter()
            .filter(|(path, hash)| new.policies.get(*path) != Some(hash));
        all.extend(altered.map(|(path, _)| format!("Changes or removes `{path}`")));
        let added = new
            .policies
            .keys()
            .filter(|path| !old.policies.is_empty() && !old.policies.contains_key(*path));
        all.extend(added.map(|path| format!("Adds `{path}`, which other policies may read")));
        let unguarded = old.unguarded(new).filter(|(_, is_used)| *is_used);
        all.extend(
            unguarded
                .map(|(name, _)| format!("Changes what the module `{name}` marks as stateful")),
        );
        all.into_iter().map(Safe::from_input).collect()
    }

    /// Whether the base's policies do not load, and the stack's code is the base's, so that its plan was already pending.
    async fn only_repairs_policies(&self, target: &Target<'_>) -> bool {
        let code = |consumer: &Consumer| {
            let root = consumer
                .root_of(
                    consumer.graph.find(target.id())?,
                    self.host,
                    &[],
                    &Default::default(),
                )
                .ok()?;
            Some((
                root.json,
                Vec::from_iter(
                    root.files
                        .into_iter()
                        .map(|(path, file)| (path, file.bytes.clone())),
                ),
            ))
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
        is_broken && code(base).is_some_and(|then| Some(then) == code(self.consumer))
    }

    pub async fn judge_stack(
        &self,
        target: &Target<'_>,
        root: &Root,
        plan: Plan,
        report: &mut StackReport,
    ) {
        if !target.is_judged {
            return report.planned(plan.changes, Vec::new());
        }
        let mut all_gate_settings = self.all_gate_settings(target);
        // A change that touches no resource is how a gate is loosened or repaired.
        if plan.changes.is_empty() || self.only_repairs_policies(target).await {
            all_gate_settings.truncate(1);
        }
        let is_unknown = target
            .base
            .is_some_and(|base| GateSettings::in_base(base, target.stack()).is_none());
        let has_environment = |base: &Consumer| {
            base.graph
                .stacks
                .iter()
                .any(|it| it.environment() == target.stack().environment())
        };
        let refusal = match &all_gate_settings[..] {
            [_, _] if is_unknown => Some((
                "gates",
                "The base's settings do not load, so its gates are unknown. Repair them in a change of their own.",
            )),
            [(_, own), (_, base)] if own.approval > base.approval => Some((
                "approval",
                "This lowers `approval`, and also changes resources. Lower it in a change of its own.",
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
        let refusal = refusal.map(|(policy, message)| Finding::general(policy, message, true));
        if target.is_deleted(self.consumer) && !plan.changes.is_empty() {
            // A deleted stack's old settings may ask less than its environment does today.
            let today = self
                .consumer
                .graph
                .inherited
                .resolve(target.stack().environment());
            all_gate_settings.extend(today.map(|today| (self.consumer, GateSettings::of(&today))));
        }
        self.judge(
            &all_gate_settings,
            root,
            plan,
            refusal.into_iter().collect(),
            report,
        )
        .await;
    }

    /// Holds a plan to each gate settings, with its consumer's policies. The first one's waivers count.
    pub async fn judge(
        &self,
        all_gate_settings: &[(&Consumer, GateSettings)],
        root: &Root,
        mut plan: Plan,
        mut findings: Vec<Finding>,
        report: &mut StackReport,
    ) {
        let volatile = all_gate_settings
            .first()
            .map_or(&[][..], |(_, own)| &own.gating.volatile);
        report.notes.extend(super::volatile::mark(
            volatile,
            &report.id,
            &mut plan.changes,
            today(),
        ));
        report
            .cautions
            .extend(plan.foresight.warnings(&report.id, &plan.changes));
        let bundled = self
            .bundled
            .get_or_init(|| Bundled::load(&*self.consumer.platform));
        let all_requirements =
            all_gate_settings
                .iter()
                .map(|(consumer, gate_settings)| Requirements {
                    gating: &gate_settings.gating,
                    production: gate_settings.production,
                    bundled,
                    own: self.policies_of(consumer),
                    asked_for: &self.asked_for,
                    stateful: consumer.stateful(&plan, self.host),
                });
        let var = |name: &str| self.variable(name);
        let subject = Subject {
            stack: &report.id,
            today: today(),
            waivers: all_gate_settings
                .iter()
                .take(1)
                .flat_map(|(_, gate_settings)| &gate_settings.gating.waivers)
                .collect(),
            locate: &|address, field| {
                root.origin(address)
                    .map(|origin| place(origin.span_of(field)))
            },
            toolbox: self.toolbox(root, &var),
        };
        let results = judge(&plan, &subject, &all_requirements.collect::<Vec<_>>()).await;
        findings.extend(results.findings);
        (report.idle_waivers, report.cost) = (results.idle_waivers, results.cost);
        report.notes.extend(
            plan.is_partial.then(|| {
                Safe::literal("The engine marked this plan incomplete, so more may change.")
            }),
        );
        report.planned(plan.changes, findings);
    }
}
