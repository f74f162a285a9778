//! `drift`.

use yiac_error::Error;
use yiac_exec::{LastApplied, Phase, unscanned};
use yiac_notify::{Message, notify};
use yiac_plan::{Report, Safe, Stage};

use crate::{PlanMode, Request};

impl Request<'_> {
    /// Scans the chosen stacks. Only a scan of all of them tells anyone, since one of some could close a ticket.
    pub async fn drift(&self, dry_run: bool) -> Result<(Report, Vec<Message>), Error> {
        let (targets, session, graph) = (
            self.targets(PlanMode::Normal).await?,
            self.session(Phase::Plan)?,
            &self.consumer.graph,
        );
        let stacks = session
            .each(targets, async |target| {
                session.scan(target, LastApplied::Unknown).await
            })
            .await;
        let mut report = Report {
            stage: Stage::Drift,
            stacks,
            ..Report::default()
        };
        report.settle_additions(unscanned(&session, &report.stacks).await);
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
}
