//! `yiac unlock`.

use clap::Args;
use yiac_error::Error;

use crate::app::App;
use crate::args::OneStack;
use crate::{exit, view};

#[derive(Args)]
pub struct Unlock {
    #[command(flatten)]
    stack: OneStack,
    /// Refuse a younger lock, since its run may be alive
    #[arg(long, value_name = "AGE", default_value = "1h")]
    older_than: jiff::SignedDuration,
}

impl Unlock {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let request = app.engine_request(self.stack.selector())?;
        view::message(&request.unlock(self.older_than).await?, app.format());
        Ok(exit::DONE)
    }
}
