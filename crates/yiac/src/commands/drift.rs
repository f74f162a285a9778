//! `yiac drift`.

use clap::Args;
use serde_json::json;
use yiac_error::Error;
use yiac_notify::Message;
use yiac_plan::{Report, printable};
use yiac_run::Request;

use crate::app::App;
use crate::args::{Format, Jobs, Selection};
use crate::exit;
use crate::view::output::{print, print_json};
use crate::view::report::{self, Detail};

#[derive(Args)]
pub struct Drift {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    jobs: Jobs,
    /// Write the cloud's values into the YAML, and tell no channel
    #[arg(long)]
    accept: bool,
    /// Print what would be sent or edited, and do neither
    #[arg(long)]
    dry_run: bool,
}

impl Drift {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let request = Request {
            jobs: self.jobs.count,
            ..app.engine_request(&self.selection.selectors)?
        };
        if self.accept {
            let outcome = request.accept_drift(self.dry_run).await?;
            crate::view::accepted::show(&outcome, app.format(), self.dry_run);
            let is_unwritten = self.dry_run && !outcome.files.is_empty();
            return Ok(match exit::of_report(&outcome.report) {
                exit::DONE if is_unwritten => exit::DRIFT,
                code => code,
            });
        }
        let (scan, messages) = request.drift(self.dry_run).await?;
        if self.dry_run {
            show_dry_run(&scan, &messages, app.format());
        } else {
            report::show(&scan, app.format(), Detail::Changes);
        }
        Ok(exit::of_report(&scan))
    }
}

/// The scan, and the messages that it would send.
fn show_dry_run(scan: &Report, messages: &[Message], format: Format) {
    if format == Format::Json {
        let mut all = json!(scan);
        all["messages"] = json!(messages);
        return print_json(&all);
    }
    report::show(scan, format, Detail::Changes);
    if messages.is_empty() {
        print("\nNothing would be sent, though an open ticket would be closed.\n");
    }
    for Message { to, body, .. } in messages {
        print(&printable(&format!("\nWould send to {to}:\n{body:#}\n")));
    }
}
