//! `yiac plan`.

use clap::Args;
use yiac_error::Error;
use yiac_run::PlanMode;

use crate::app::App;
use crate::args::Planning;
use crate::exit;
use crate::view::report::{self, Detail};

#[derive(Args)]
pub struct Plan {
    #[command(flatten)]
    planning: Planning,
    /// Plan to destroy everything instead
    #[arg(long)]
    destroy: bool,
    /// Also judge by the gates at the merge base of REF and HEAD, as a pull request is
    #[arg(long, value_name = "REF")]
    base: Option<String>,
}

impl Plan {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let request = app.plan_request(&self.planning)?;
        let mode = if self.destroy {
            PlanMode::Destroy
        } else {
            PlanMode::Normal
        };
        let report = request.plan(mode, self.base.as_deref()).await?;
        report::show(&report, app.format(), Detail::Changes);
        Ok(exit::of_report(&report))
    }
}
