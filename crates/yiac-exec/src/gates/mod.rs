//! Judges a stack's plan by its gates and, for a change, by those of the change's base.

mod accounts;
mod base;
mod settings;
mod volatile;
mod widening;

use std::cell::OnceCell;
use std::rc::Rc;

use yiac_error::place;
use yiac_gates::{Bundled, Objection, Policies, Requirements, Subject, Unusable, judge};
use yiac_host::Host;
use yiac_plan::{Finding, Plan, Safe, StackReport};
use yiac_repo::Consumer;
use yiac_stack::Code;

use crate::{Target, Toolchain};

pub use settings::{GateSettings, differs};
pub use widening::loosenings;

pub struct Gates<'a> {
    consumer: &'a Consumer,
    host: &'a Host,
    toolchain: Rc<Toolchain<'a>>,
    bundled: OnceCell<Bundled>,
    /// The platform team's own policies, and those of `--policy`.
    asked_for: Vec<Policies>,
}

/// In UTC, so that a laptop and a runner agree on what has expired.
pub fn today() -> jiff::civil::Date {
    jiff::Timestamp::now()
        .to_zoned(jiff::tz::TimeZone::UTC)
        .date()
}

impl<'a> Gates<'a> {
    pub(crate) fn new(
        consumer: &'a Consumer,
        host: &'a Host,
        toolchain: Rc<Toolchain<'a>>,
    ) -> Self {
        Self {
            consumer,
            host,
            toolchain,
            bundled: OnceCell::new(),
            asked_for: Vec::from_iter(consumer.platform_policies()),
        }
    }

    pub(crate) fn add_policies(&mut self, policies: Vec<Policies>) {
        self.asked_for.extend(policies);
    }

    /// The bundled policies judge only changes; anyone else's may read the whole plan.
    pub(crate) fn read_unchanged_plans(&self) -> bool {
        !(self.asked_for.is_empty() && self.consumer.graph.policies.is_empty())
    }

    /// Has `opa` compile these policies, and gives any warning about their data files.
    pub async fn check_policies(&self, policies: &Policies) -> Result<Option<String>, Unusable> {
        let warning = policies.check(&self.toolchain.toolbox(None)).await?;
        Ok(warning.map(str::to_owned))
    }

    /// Runs the Rego tests in `dir` of the tree, which messages call `folder`.
    pub async fn test_policies(
        &self,
        tree: &dyn yiac_config::Tree,
        dir: &str,
        folder: &str,
    ) -> Result<Vec<yiac_gates::RegoTest>, Unusable> {
        Policies::test(tree, dir, folder, &self.toolchain.toolbox(None)).await
    }

    /// Judges a plan that was made elsewhere. `code` is that of the stack that it is said to be of.
    pub async fn judge_given_plan(
        &self,
        settings: GateSettings,
        code: Option<&Code<'_>>,
        plan: Plan,
        report: &mut StackReport,
    ) {
        self.judge(
            &[(self.consumer, settings)],
            code,
            plan,
            Vec::new(),
            None,
            report,
        )
        .await;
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

    /// Records the plan's changes in `report`, with all that the gates find in them.
    pub(crate) async fn judge_stack(
        &self,
        target: &Target<'_>,
        code: &Code<'_>,
        plan: Plan,
        objection: Option<Objection>,
        report: &mut StackReport,
    ) {
        let mut all_gate_settings = self.all_gate_settings(target);
        // A change that touches no resource is how a gate is loosened or repaired.
        if plan.changes.is_empty() || self.only_repairs_policies(target).await {
            all_gate_settings.truncate(1);
        }
        let refusal = base::refusal(target, &all_gate_settings);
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
            Some(code),
            plan,
            refusal.into_iter().collect(),
            objection,
            report,
        )
        .await;
    }

    /// Holds a plan to each set of gate settings, with its consumer's policies. Only the first set's waivers count.
    async fn judge(
        &self,
        all_gate_settings: &[(&Consumer, GateSettings)],
        code: Option<&Code<'_>>,
        mut plan: Plan,
        mut findings: Vec<Finding>,
        objection: Option<Objection>,
        report: &mut StackReport,
    ) {
        if report.focus.is_partial() {
            plan.fill_in_untargeted();
        }
        let volatile = all_gate_settings
            .first()
            .map_or(&[][..], |(_, own)| &own.gating.volatile);
        report.notes.extend(volatile::mark(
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
        let subject = Subject {
            stack: &report.id,
            whole_environment: all_gate_settings
                .first()
                .and_then(|(_, own)| own.deleted_environment.as_ref())
                .map(|environment| format!("{environment}/*")),
            today: today(),
            waivers: all_gate_settings
                .iter()
                .take(1)
                .flat_map(|(_, gate_settings)| &gate_settings.gating.waivers)
                .collect(),
            locate: &|address, field| {
                code?
                    .origin(address)
                    .map(|origin| place(origin.span_of(field)))
            },
            toolbox: self.toolchain.toolbox(code),
            objection,
        };
        let results = judge(&plan, &subject, &all_requirements.collect::<Vec<_>>()).await;
        let production = all_gate_settings.iter().any(|(_, it)| it.production);
        let rules = &self.consumer.graph.rules().accounts;
        findings.extend(accounts::findings(rules, &plan, production));
        findings.extend(results.findings);
        (report.idle_waivers, report.cost) = (results.idle_waivers, results.cost);
        if report.focus.is_partial() {
            // The rest of the stack may need them.
            report.idle_waivers.retain(|it| it.is_expired);
        } else if plan.is_partial {
            let note = "The engine marked this plan incomplete, so more may change.";
            report.notes.push(Safe::literal(note));
        }
        report.planned(plan.changes, findings);
    }
}
