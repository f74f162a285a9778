//! `yiac graph`.

use clap::Args;
use serde_json::json;
use yiac_error::Error;
use yiac_plan::Diagram;

use crate::app::App;
use crate::args::{Format, Selection};
use crate::exit;
use crate::view::output::{print, print_json};

#[derive(Args)]
pub struct Graph {
    #[command(flatten)]
    selection: Selection,
    /// Draw stacks even if only one is selected
    #[arg(long)]
    stacks: bool,
}

impl Graph {
    pub fn run(&self, app: &App) -> Result<u8, Error> {
        let request = app.request(&self.selection.selectors)?;
        let diagram = if self.stacks {
            request.stack_graph()
        } else {
            request.graph()
        };
        show(&diagram, app.format());
        Ok(exit::DONE)
    }
}

fn show(diagram: &Diagram, format: Format) {
    match format {
        Format::Json => print_json(&json!(diagram)),
        Format::Dot => print(&diagram.dot()),
        Format::Markdown => print(&yiac_plan::escape::fenced("mermaid", &diagram.mermaid())),
        _ => print(&diagram.mermaid()),
    }
}
