//! `yiac migrate`.

use clap::Args;
use yiac_error::Error;
use yiac_run::Request;

use crate::app::App;
use crate::args::{Emergency, OneStack};
use crate::{exit, view};

#[derive(Args)]
pub struct Migrate {
    #[command(flatten)]
    stack: OneStack,
    /// A commit whose settings name the old place [default: where this checkout last saw it, or HEAD]
    #[arg(long, value_name = "REF")]
    from: Option<String>,
    #[command(flatten)]
    emergency: Emergency,
}

impl Migrate {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let request = Request {
            break_glass: self.emergency.break_glass.as_deref(),
            ..app.engine_request(self.stack.selector())?
        };
        view::message(&request.migrate(self.from.as_deref()).await?, app.format());
        Ok(exit::DONE)
    }
}
