//! `yiac list`.

use clap::Args;
use yiac_error::Error;
use yiac_repo::Git;
use yiac_run::changed_since;

use crate::app::App;
use crate::args::Selection;
use crate::{exit, view};

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    selection: Selection,
    /// Only stacks that differ from the merge base of REF and HEAD, each with its reason
    #[arg(long, value_name = "REF")]
    changed_since: Option<String>,
}

impl List {
    pub fn run(&self, app: &App) -> Result<u8, Error> {
        let selectors = &self.selection.selectors;
        let (consumer, stacks) = match &self.changed_since {
            None => {
                let request = app.request(selectors)?;
                (request.consumer, request.ids())
            }
            Some(reference) => {
                let (root, host) = (app.root()?, &app.host);
                let open = |part: &_| app.part_of_consumer(part);
                changed_since(&Git { root, host }, open, reference, selectors, &app.cwd)?
            }
        };
        let listed = stacks.iter().filter_map(|(id, _)| consumer.graph.find(id));
        view::warnings(&consumer.graph.refusals_for(&Vec::from_iter(listed)));
        view::stacks(&stacks, app.format());
        Ok(exit::DONE)
    }
}
