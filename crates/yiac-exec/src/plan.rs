//! The one plan function, which every command and every job calls.

use std::collections::BTreeSet;
use std::time::Duration;

use yiac_engine::PlanOptions;
use yiac_error::{Error, stop};
use yiac_plan::{Plan, RemoteState, Safe, StackReport, Status};

use crate::state_only::StateOnly;
use crate::{Connected, Phase, Session, Target, Tenants, describe};

const ATTEMPTS: u32 = 3;

pub struct Planned<'a> {
    pub target: Target<'a>,
    pub report: StackReport,
    /// Holds the saved plan, if there is one to apply.
    pub stack: Option<Connected>,
}

impl<'a> Session<'a> {
    pub async fn plan<'t>(&self, target: Target<'t>) -> Planned<'t> {
        let mut report = StackReport::new(target.id());
        if let Ok(resolved) = target.resolved() {
            (report.production, report.state) = (resolved.production, resolved.backend.location());
        }
        report.fingerprint = target
            .consumer
            .graph
            .fingerprint(target.at)
            .unwrap_or_default();
        report.loosened = self.loosened(&target);
        let mut attempt = 1;
        let stack = loop {
            match self.try_plan(&target, &mut report).await {
                Err(error) if attempt < ATTEMPTS && self.known_errors.is_transient(&error) => {
                    self.say(target.id(), "trying again after a passing failure");
                    tokio::time::sleep(Duration::from_secs(attempt.into())).await;
                }
                result => break result.map_err(|error| stop(&mut report, &error)).ok(),
            }
            attempt += 1;
        };
        self.finish(&report);
        Planned {
            target,
            stack: stack.filter(|_| report.status == Status::Changes),
            report,
        }
    }

    pub fn finish(&self, report: &StackReport) {
        let outcome = match report.status {
            Status::Changes | Status::Unchanged | Status::Applied => report.summary(),
            other => other.word().to_owned(),
        };
        self.progress.finish(&report.id, &Safe::from_input(outcome));
    }

    async fn try_plan(
        &self,
        target: &Target<'_>,
        report: &mut StackReport,
    ) -> Result<Connected, Error> {
        let mut stack = self.connect(target).await?;
        if let Some(path) = stack.workspace.stranded_state() {
            let help = format!(
                "Save it with `yiac run {} -- state push {}`, then delete it.",
                target.id(),
                path.display()
            );
            return Err(Error::blocked(
                format!(
                    "an earlier apply could not save its state, which is in {}",
                    path.display()
                ),
                help,
            ));
        }
        self.check_relocation(target, &mut stack).await?;
        if target.destroy && !stack.state.has_resources() {
            // A state that was emptied has been written, and so has a serial above zero.
            if target.is_deleted(self.consumer)
                && stack.state.0["serial"].as_u64().unwrap_or(0) == 0
            {
                report.cautions.push(Safe::from_input(format!(
                    "There is no state at {}, so nothing is destroyed. If this stack was ever applied, its resources may still exist, and nothing tracks them.",
                    report.state
                )));
            }
            report.planned(Vec::new(), Vec::new());
            return Ok(stack);
        }
        if target.is_deleted(self.consumer) {
            Tenants::of(target, &stack.state, self.consumer).refuse(target)?;
        }
        self.load(target, &mut stack).await?;
        stack
            .stand_in_for_state()
            .await
            .map_err(|error| self.explain(target, &stack, &error))?;
        let awaited = BTreeSet::from_iter(stack.lacks.iter().map(|id| format!("`{id}`")));
        let wait = format!(
            "It needs values that {} must apply first.",
            Vec::from_iter(awaited).join(" and ")
        );
        let is_preview = !stack.lacks.is_empty()
            && stack.state.has_resources()
            && !target.destroy
            && stack.leave_missing_values_unknown()?;
        let saved = self
            .saved_plan(
                target,
                &mut stack,
                self.broker.phase == Phase::Apply && !is_preview,
            )
            .await;
        report.warnings = if matches!(saved, Ok(None)) {
            Vec::new()
        } else {
            stack.warnings()
        };
        let plan = match saved {
            Ok(Some(plan)) => plan,
            // A module may be unable to plan with an unknown value, as in `for_each`.
            Err(error) if !is_preview => return Err(error),
            Ok(None) | Err(_) if stack.state.has_resources() => {
                report.wait(&format!(
                    "{wait} Until then, its other changes cannot be shown."
                ));
                return Ok(stack);
            }
            Ok(None) | Err(_) => {
                report.wait(&wait);
                return Ok(stack);
            }
        };
        let plan = self.import_the_rest(target, &mut stack, plan).await?;
        if let Some(kept) = plan
            .changes
            .iter()
            .find(|it| it.destroys() && stack.root.forgets(&it.address))
        {
            let message = format!("`forget` names `{}`, but this would destroy it", kept.label);
            return Err(Error::blocked(
                message,
                "Apply the `forget` first, and destroy the rest afterwards.",
            ));
        }
        report.notes = if stack.root.folder.is_none() {
            describe::rename_hints(&plan.changes)
        } else {
            Vec::new()
        };
        report.reads = if target.destroy {
            Vec::new()
        } else {
            stack.upstreams.reads.clone()
        };
        report.notes.append(&mut stack.notes);
        let quota = self.quota(&plan, &stack).await;
        report.attachments =
            (!target.is_judged).then(|| crate::drift::attachments(target, &stack, &plan));
        let refusals = target
            .is_judged
            .then(|| self.check_ownership(target, &stack, &plan, report));
        self.judge_stack(target, &stack.root, plan, report).await;
        refusals.into_iter().for_each(|it| it.add_to(report));
        report.findings.extend(quota);
        if is_preview {
            report.postpone(&format!("{wait} It is planned again once they exist."));
        }
        Ok(stack)
    }

    /// Plans in a loaded work folder. `None` if an upstream value does not exist yet.
    pub async fn saved_plan(
        &self,
        target: &Target<'_>,
        stack: &mut Connected,
        lock: bool,
    ) -> Result<Option<Plan>, Error> {
        if !stack.lacks.is_empty() {
            return Ok(None);
        }
        self.say(target.id(), "planning");
        let has_changes = match stack
            .workspace
            .plan(PlanOptions {
                destroy: target.destroy,
                lock,
            })
            .await
        {
            Err(error) => {
                // The error may quote what a data source gave, which the failed plan holds.
                let json = stack
                    .workspace
                    .show(&stack.providers)
                    .await
                    .unwrap_or_default();
                stack.learn_remote_states(RemoteState::in_plan(&json)).await;
                stack.secrets.learn_plan(&json);
                return Err(self.explain(target, stack, &error));
            }
            Ok(has_changes) => has_changes,
        };
        // A scan looks for additions to catalog entries, which are no change.
        let is_scanned = !target.is_judged && target.stack().modules().next().is_some();
        // A drift scan is about the cloud, which these do not touch.
        let state_only = (target.is_judged && !target.destroy)
            .then(|| StateOnly::of(&stack.workspace, has_changes))
            .flatten();
        if !has_changes
            && state_only.is_none()
            && !is_scanned
            && !self.reads_unchanged_plans(target)
        {
            return Ok(Some(Plan::default()));
        }
        let json = stack
            .workspace
            .show(&stack.providers)
            .await
            .map_err(|error| self.explain(target, stack, &error))?;
        stack.learn_remote_states(RemoteState::in_plan(&json)).await;
        let mut plan =
            Plan::read(&json, &mut stack.secrets).map_err(|error| Error::failed(error, ""))?;
        if let Some(state_only) = state_only {
            state_only.add_to(&mut plan, |address| stack.label(address));
        }
        describe::annotate(&mut plan.changes, &stack.root, &plan.redactor);
        Ok(Some(plan))
    }
}
