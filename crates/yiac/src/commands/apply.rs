//! `yiac apply` and `yiac destroy`, which share most of their arguments.

use std::io::Write;

use clap::Args;
use yiac_error::Error;
use yiac_plan::{Focus, Report, Status, plural};
use yiac_run::{PlanMode, Request};

use crate::app::App;
use crate::args::{Emergency, Focusing, Planning};
use crate::exit;
use crate::view::output::say;
use crate::view::report::{self, Detail};

#[derive(Args)]
pub struct Apply {
    #[command(flatten)]
    rollout: Rollout,
    #[command(flatten)]
    focusing: Focusing,
}

#[derive(Args)]
pub struct Rollout {
    #[command(flatten)]
    planning: Planning,
    /// Do not ask
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    emergency: Emergency,
}

impl Apply {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let focus = self.focusing.asked();
        self.rollout.run(app, PlanMode::Normal, &focus).await
    }
}

impl Rollout {
    pub async fn destroy(&self, app: &App) -> Result<u8, Error> {
        self.run(app, PlanMode::Destroy, &Focus::default()).await
    }

    async fn run(&self, app: &App, mode: PlanMode, focus: &Focus) -> Result<u8, Error> {
        let request = Request {
            break_glass: self.emergency.break_glass.as_deref(),
            ..app.plan_request(&self.planning)?.focused(focus)?
        };
        let is_confirmed = async |plan: &Report| self.yes || confirm(plan).await;
        let report = request.apply(mode, is_confirmed).await?;
        // The question showed the changes.
        let detail = if self.yes {
            Detail::Changes
        } else {
            Detail::Summary
        };
        report::show(&report, app.format(), detail);
        Ok(exit::of_report(&report))
    }
}

async fn confirm(plan: &Report) -> bool {
    say(&format!("\n{}", report::text(plan, Detail::Changes)));
    let _ = write!(
        std::io::stderr(),
        "Apply the changes to {}? Type yes: ",
        plural(plan.count(Status::Changes), "stack")
    );
    // On a thread of its own, since the runtime would wait for a blocked read before it exits.
    let (sender, answer) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || sender.send(std::io::stdin().lines().next()));
    tokio::select! {
        answer = answer => matches!(answer, Ok(Some(Ok(line))) if ["yes", "y"].contains(&line.trim().to_lowercase().as_str())),
        () = yiac_engine::interrupted() => false,
    }
}
