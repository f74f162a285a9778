//! `plan`.

use yiac_error::Error;
use yiac_exec::{Phase, Target};
use yiac_plan::Report;

use crate::{Base, PlanMode, Request};

impl Request<'_> {
    /// With a `base`, its gates judge the plan too, and the stacks deleted since are planned, as in a pull request.
    pub async fn plan(&self, mode: PlanMode, base: Option<&Base>) -> Result<Report, Error> {
        let (targets, session) = (self.targets(mode).await?, self.session(Phase::Plan)?);
        let mut stacks = session
            .each(targets, async |target| {
                session
                    .plan(Target {
                        base: base.map(|it| &it.consumer),
                        is_adopted: base.is_some_and(|it| it.is_adopted(&target)),
                        ..target
                    })
                    .await
                    .into_report()
            })
            .await;
        // A deleted stack's plan may open other stacks, and a work folder serves one user at a time.
        let whole = base.filter(|_| !self.focus.values().any(|it| it.is_partial()));
        for target in whole.into_iter().flat_map(Base::destroys) {
            stacks.push(session.plan(target).await.into_report());
        }
        let mut report = Report {
            stacks,
            order: self.order(mode),
            ..Report::default()
        };
        report.settle();
        Ok(report)
    }
}
