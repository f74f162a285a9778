//! `plan`.

use yiac_error::Error;
use yiac_exec::{Phase, Target};
use yiac_plan::Report;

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
