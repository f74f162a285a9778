//! `yiac validate`.

use clap::Args;
use yiac_error::Error;
use yiac_plan::{plural, printable};
use yiac_run::{Request, check_unused_blueprints};

use crate::app::{App, catch_interrupts};
use crate::args::{Format, Selection};
use crate::view::output::{print, say};
use crate::{exit, view};

#[derive(Args)]
pub struct Validate {
    #[command(flatten)]
    selection: Selection,
}

impl Validate {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let consumer = app.strict_consumer()?;
        if self.selection.selectors.is_empty() {
            view::warnings(&check_unused_blueprints(consumer, &app.host)?);
        }
        let request = app.select(consumer, &self.selection.selectors)?;
        request.consumer.check(&request.stacks)?;
        catch_interrupts()?;
        check_stacks(&request).await?;
        for it in request.retyped_scalars() {
            let (place, message, help) = (it.span, it.message, it.help);
            say(&printable(&format!("warning: {place}: {message}: {help}")));
        }
        view::warnings(&request.deprecated_inputs());
        view::warnings(&request.consumer.graph.existing_warnings(&request.stacks));
        if let Some(warning) = request.validate_policies().await? {
            say(&printable(&format!("warning: {warning}")));
        }
        let stacks = request.ids();
        match app.format() {
            Format::Text => print(&format!("{}, no errors\n", plural(stacks.len(), "stack"))),
            format => view::stacks(&stacks, format),
        }
        Ok(exit::DONE)
    }
}

/// Fails at a mistake in the request's stacks, and warns of what could not be checked.
pub async fn check_stacks(request: &Request<'_>) -> Result<(), Error> {
    for problem in request.validate().await? {
        let gap = "`resource.*` and `data.*` entries were not checked or tagged, for lack of a provider's schema";
        say(&printable(&format!(
            "warning: {gap}: {}. {}",
            problem.message, problem.help
        )));
    }
    Ok(())
}
