//! `yiac render`.

use clap::Args;
use yiac_error::Error;

use super::validate::check_stacks;
use crate::app::App;
use crate::args::OneStack;
use crate::exit;
use crate::view::output::print_json;

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    stack: OneStack,
}

impl Render {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let request = app.engine_request(self.stack.selector())?;
        check_stacks(&request).await?;
        print_json(&request.render()?);
        Ok(exit::DONE)
    }
}
