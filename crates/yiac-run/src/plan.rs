//! `plan`, `drift` and `check`.

use yiac_error::Error;
use yiac_exec::{GateSettings, Phase, Target};
use yiac_notify::{Message, notify};
use yiac_plan::{Plan, Problem, Report, Safe, Secrets, StackReport, Stage, Status};
use yiac_stack::{Root, Schemas, module_type};
use yiac_types::StackId;

use crate::{Request, commit};

impl<'a> Request<'a> {
    /// With `base`, the merge base of that ref and HEAD judges the plan too, as it would a pull request.
    pub async fn plan(&self, destroy: bool, base: Option<&str>) -> Result<Report, Error> {
        let load = |reference: &str| {
            let base = self.consumer.git(self.host).merge_base(&commit(
                self.consumer,
                self.host,
                reference,
            )?)?;
            self.consumer.at_commit(
                &base.ok_or_else(|| {
                    Error::usage(format!("HEAD shares no history with `{reference}`"), "")
                })?,
                self.host,
            )
        };
        let base = base.map(load).transpose()?;
        let (targets, session) = (self.targets(destroy).await?, self.session(Phase::Plan)?);
        let stacks = session
            .each(targets, async |target| {
                session
                    .plan(Target {
                        base: base.as_ref(),
                        ..target
                    })
                    .await
                    .report
            })
            .await;
        let mut report = Report {
            stacks,
            order: self.order(destroy),
            ..Report::default()
        };
        report.settle();
        Ok(report)
    }

    /// Scans the chosen stacks. Only a scan of all of them tells anyone, since one of some could close a ticket.
    pub async fn drift(&self, dry_run: bool) -> Result<(Report, Vec<Message>), Error> {
        let (targets, session, graph) = (
            self.targets(false).await?,
            self.session(Phase::Plan)?,
            &self.consumer.graph,
        );
        let stacks = session
            .each(targets, async |target| session.scan(target, false).await)
            .await;
        let mut report = Report {
            stage: Stage::Drift,
            stacks,
            ..Report::default()
        };
        report.settle_additions(session.unscanned(&report.stacks).await);
        if self.stacks.is_empty()
            || (self.stacks.len() < graph.stacks.len() && !dry_run)
            || yiac_engine::is_interrupted()
        {
            report.notes.push(Safe::literal(
                "Nobody was told, since this scan did not cover every stack.",
            ));
            return Ok((report, Vec::new()));
        }
        let folder = || {
            self.consumer
                .root
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        let repository = self
            .consumer
            .git(self.host)
            .repository()
            .unwrap_or_else(folder);
        let (errors, messages) =
            notify(&report, &repository, &graph.tracking, self.host, dry_run).await;
        Ok((Report { errors, ..report }, messages))
    }

    /// The report and gates for any plan JSON. The one chosen stack, or else `config.yaml`, gives the settings.
    /// Without a stack, waivers know the plan by `name`.
    pub async fn check(&self, name: &str, json: &str) -> Result<Report, Error> {
        let mut stack = StackReport::new(&StackId::new(name));
        let graph = &self.consumer.graph;
        let production = graph.inherited.resolve("").is_some_and(|it| it.production);
        let (mut gate_settings, mut root) = (
            GateSettings {
                gating: graph.gating.clone(),
                production,
                ..GateSettings::default()
            },
            Root::default(),
        );
        self.consumer.check(&self.stacks)?;
        if !self.stacks.is_empty() {
            let target = Target::new(self.consumer, self.only()?);
            (gate_settings, stack.id) =
                (GateSettings::of(target.resolved()?), target.id().to_owned());
            root = self
                .consumer
                .root_of(target.at, self.host, &[], &Schemas::default())?;
        }
        stack.production = gate_settings.production;
        match Plan::read(json, &mut Secrets::default()) {
            Err(error @ yiac_plan::PlanError::NotAPlan(_)) => {
                return Err(Error::usage(format!("{name}: {error}"), ""));
            }
            Err(error) => {
                stack = stack.stopped(Status::Failed, Problem::new(error.to_string(), ""))
            }
            Ok(mut plan) => {
                stack.warnings = plan.failed_checks();
                let is_entry = |address: &str| {
                    root.origin(address).is_some() || module_type(address).is_some()
                };
                let entries = plan
                    .changes
                    .iter_mut()
                    .filter(|it| !self.stacks.is_empty() && is_entry(&it.address));
                yiac_exec::describe::annotate(entries, &root, &plan.redactor);
                self.session(Phase::Plan)?
                    .judge(
                        &[(self.consumer, gate_settings)],
                        &root,
                        plan,
                        Vec::new(),
                        &mut stack,
                    )
                    .await
            }
        }
        Ok(Report {
            stacks: vec![stack],
            ..Report::default()
        })
    }
}
