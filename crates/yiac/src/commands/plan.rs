//! `yiac plan`.

use clap::Args;
use yiac_error::Error;
use yiac_run::{Base, PlanMode};

use crate::app::App;
use crate::args::{Focusing, Planning};
use crate::exit;
use crate::view::report::{self, Detail};

#[derive(Args)]
pub struct Plan {
    #[command(flatten)]
    planning: Planning,
    #[command(flatten)]
    focusing: Focusing,
    /// Plan to destroy everything instead
    #[arg(long, conflicts_with_all = ["replace", "entry"])]
    destroy: bool,
    /// Plan as a pull request into REF would: by its gates too, and with the destroy of each deleted stack
    #[arg(long, value_name = "REF")]
    base: Option<String>,
}

impl Plan {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let (consumer, host) = (app.consumer()?, &app.host);
        let selectors = &self.planning.selection.selectors;
        let load = |reference| Base::load(consumer, host, reference);
        let mut base = self.base.as_deref().map(load).transpose()?;
        let stacks = match &mut base {
            Some(base) => base.select(consumer, selectors, &app.cwd, host)?,
            None => consumer.select(selectors, &app.cwd, host)?,
        };
        let request = app.plan_request_for(app.request_for(consumer, stacks), &self.planning)?;
        let focus = self.focusing.asked();
        let request = request.focused(&focus)?;
        let mode = if self.destroy {
            PlanMode::Destroy
        } else {
            PlanMode::Normal
        };
        let report = request.plan(mode, base.as_ref()).await?;
        report::show(&report, app.format(), Detail::Changes);
        Ok(exit::of_report(&report))
    }
}
