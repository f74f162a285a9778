//! `check`: the report and the gates for a plan that was made elsewhere.

use yiac_error::Error;
use yiac_exec::{GateSettings, Phase, Target, annotate};
use yiac_plan::{Plan, PlanError, Problem, Report, Secrets, StackReport, Status};
use yiac_stack::{Schemas, module_type};
use yiac_types::StackId;

use crate::Request;

impl Request<'_> {
    /// The one chosen stack, or else `config.yaml`, gives the settings. Without a stack, waivers know the plan by `name`.
    pub async fn check(&self, name: &str, json: &str) -> Result<Report, Error> {
        self.consumer.check(&self.stacks)?;
        let (id, gate_settings, code) = if self.stacks.is_empty() {
            let graph = &self.consumer.graph;
            let gate_settings = GateSettings {
                gating: graph.gating.clone(),
                production: graph.inherited.resolve("").is_some_and(|it| it.production),
                ..GateSettings::default()
            };
            (StackId::new(name), gate_settings, None)
        } else {
            let target = Target::new(self.consumer, self.only()?);
            let gate_settings = GateSettings::of(target.resolved()?);
            let code = self
                .consumer
                .code_of(target.at, self.host, &Schemas::default())?;
            (target.id().clone(), gate_settings, Some(code))
        };
        let mut stack = StackReport::new(&id);
        stack.production = gate_settings.production;
        match Plan::read(json, &mut Secrets::default()) {
            Err(error @ PlanError::NotAPlan(_)) => {
                return Err(Error::usage(format!("{name}: {error}"), ""));
            }
            Err(error) => {
                stack = stack.stopped(Status::Failed, Problem::new(error.to_string(), ""));
            }
            Ok(mut plan) => {
                stack.warnings = plan.failed_checks();
                if let Some(code) = &code {
                    let is_entry = |address: &str| {
                        code.origin(address).is_some() || module_type(address).is_some()
                    };
                    let entries = plan.changes.iter_mut().filter(|it| is_entry(&it.address));
                    annotate(entries, code, &plan.redactor);
                }
                let session = self.session(Phase::Plan)?;
                session
                    .gates()
                    .judge_given_plan(gate_settings, code.as_ref(), plan, &mut stack)
                    .await;
            }
        }
        Ok(Report {
            stacks: vec![stack],
            ..Report::default()
        })
    }
}
