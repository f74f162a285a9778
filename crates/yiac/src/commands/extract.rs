//! `yiac extract`.

use clap::Args;
use serde_json::json;
use yiac_error::Error;
use yiac_plan::{plural, printable};
use yiac_setup::extract::Extraction;

use crate::app::App;
use crate::args::Format;
use crate::exit;
use crate::view::output::{print, print_json};

#[derive(Args)]
pub struct Extract {
    /// The copies: stack IDs, or globs such as 'aws/*/network'
    #[arg(value_name = "STACK", required = true)]
    stacks: Vec<String>,
    /// The blueprint's name [default: the stacks' name]
    #[arg(long)]
    name: Option<String>,
    /// Say what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Extract {
    pub fn run(&self, app: &App) -> Result<u8, Error> {
        let request = app.request(&self.stacks)?;
        let extraction = Extraction::prepare(
            request.consumer,
            &request.stacks,
            self.name.as_deref(),
            &app.host,
        )?;
        if !self.dry_run {
            extraction.write(request.consumer)?;
        }
        let (written, removed) = (extraction.written(), extraction.removed());
        if app.format() == Format::Json {
            print_json(&json!({
                "blueprint": extraction.blueprint,
                "stacks": request.ids(),
                "inputs": extraction.inputs,
                "written": written,
                "removed": removed,
            }));
            return Ok(exit::DONE);
        }
        let (write, remove) = if self.dry_run {
            ("would write", "would remove")
        } else {
            ("wrote", "removed")
        };
        let mut lines: Vec<_> = written
            .iter()
            .map(|path| format!("{write} {path}"))
            .collect();
        lines.extend(removed.iter().map(|path| format!("{remove} {path}")));
        lines.push(format!(
            "The blueprint `{}` has {}, and serves {}. Every stack renders as before.",
            extraction.blueprint,
            plural(extraction.inputs.len(), "input"),
            plural(request.stacks.len(), "stack"),
        ));
        lines
            .iter()
            .for_each(|line| print(&(printable(line) + "\n")));
        Ok(exit::DONE)
    }
}
