//! `yiac expand`.

use clap::Args;
use serde_json::json;
use yiac_error::Error;

use crate::app::App;
use crate::args::{Format, OneStack};
use crate::exit;
use crate::view::output::{print, print_json};

#[derive(Args)]
pub struct Expand {
    #[command(flatten)]
    stack: OneStack,
}

impl Expand {
    pub fn run(&self, app: &App) -> Result<u8, Error> {
        let consumer = app.consumer()?;
        let ids: Vec<_> = consumer
            .graph
            .stacks
            .iter()
            .map(|it| it.id.as_str())
            .collect();
        let chosen = consumer.choose(self.stack.selector(), &app.cwd, &ids);
        let stacks = chosen.or_else(|unknown| consumer.check(&[]).and(Err(unknown)))?;
        let request = app.request_for(consumer, stacks);
        let yaml = request.expand()?;
        match app.format() {
            Format::Json => {
                let stack = &consumer.graph.stacks[request.stacks[0]];
                let blueprint = stack.usage.as_ref().map(|it| &it.blueprint);
                print_json(&json!({ "stack": stack.id, "blueprint": blueprint, "yaml": yaml }));
            }
            Format::Markdown => print(&yiac_plan::escape::fenced("yaml", &yaml)),
            _ => print(&yaml),
        }
        consumer.check(&request.stacks)?;
        Ok(exit::DONE)
    }
}
