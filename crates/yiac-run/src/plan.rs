//! `plan`.

use yiac_error::Error;
use yiac_exec::{Phase, Target};
use yiac_plan::Report;
use yiac_repo::Consumer;

use crate::request::commit;
use crate::{PlanMode, Request};

impl Request<'_> {
    /// With `base`, the merge base of that ref and HEAD judges the plan too, as it would a pull request.
    pub async fn plan(&self, mode: PlanMode, base: Option<&str>) -> Result<Report, Error> {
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
        let (targets, session) = (self.targets(mode).await?, self.session(Phase::Plan)?);
        let stacks = session
            .each(targets, async |target| {
                session
                    .plan(Target {
                        base: base.as_ref(),
                        is_adopted: base.as_ref().is_some_and(|it| adopts(it, &target)),
                        ..target
                    })
                    .await
                    .into_report()
            })
            .await;
        let mut report = Report {
            stacks,
            order: self.order(mode),
            ..Report::default()
        };
        report.settle();
        Ok(report)
    }
}

/// Whether `base` has code in the folder of an existing stack, and not that stack.
fn adopts(base: &Consumer, target: &Target) -> bool {
    let home = yiac_repo::folder_in_repository(&base.root);
    let had_code = |folder| yiac_stack::WithUnits::new(&*base.tree, &home).may_have_code(folder);
    let existing = target.stack().source.existing();
    base.graph.find(target.id()).is_none() && existing.is_some_and(|it| had_code(&it.declared.path))
}
