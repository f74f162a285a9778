//! `yiac run`, which ends with the engine's own exit code.

use clap::Args;
use yiac_error::Error;
use yiac_run::Request;

use crate::app::App;
use crate::args::{Emergency, OneStack};

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    stack: OneStack,
    #[command(flatten)]
    emergency: Emergency,
    /// The engine's command and arguments
    #[arg(last = true, required = true)]
    args: Vec<String>,
}

impl Run {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let request = Request {
            break_glass: self.emergency.break_glass.as_deref(),
            ..app.engine_request(self.stack.selector())?
        };
        Ok(request.run(&self.args).await? as u8)
    }
}
