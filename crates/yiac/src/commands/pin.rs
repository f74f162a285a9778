//! `yiac pin`.

use clap::Args;
use yiac_error::Error;
use yiac_plan::printable;
use yiac_repo::Consumer;
use yiac_setup::pin;

use crate::app::App;
use crate::view::output::say;
use crate::{exit, platform, view};

#[derive(Args)]
pub struct Pin {
    /// The ref to write in config.yaml and in the workflows; with none, only checksums are recorded
    #[arg(value_name = "REF")]
    reference: Option<String>,
}

impl Pin {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let recorded = if self.reference.is_none() && platform::is_checkout(&app.cwd) {
            let checkout = Consumer::empty(&app.cwd, platform::checkout(&app.cwd)?, &app.host);
            pin::record_for_platform(&checkout, &app.host).await?
        } else {
            pin::record(app.consumer()?, &app.host).await?
        };
        let mut files = match &self.reference {
            Some(reference) => pin::pin(app.consumer()?, reference)?,
            None => Vec::new(),
        };
        files.extend(recorded.file);
        view::written_files(&files, app.format());
        // A move back to an earlier ref may be urgent, and must not wait for a release server.
        if self.reference.is_none() && !recorded.gaps.is_empty() {
            return Err(Error::failed(
                recorded.gaps.join("\n"),
                "Run `yiac pin` where the releases or their mirror answer.",
            ));
        }
        for gap in &recorded.gaps {
            say(&printable(&format!("warning: {gap}")));
        }
        Ok(exit::DONE)
    }
}
