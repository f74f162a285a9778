//! `yiac output`.

use clap::Args;
use serde_json::{Value, json};
use yiac_error::Error;
use yiac_types::StackId;

use crate::app::App;
use crate::args::{Format, Selection};
use crate::exit;
use crate::view::output::{BOLD, indented, paint, print, print_json};

#[derive(Args)]
pub struct Output {
    #[command(flatten)]
    selection: Selection,
}

impl Output {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let request = app.engine_request(&self.selection.selectors)?;
        show(&request.outputs().await?, app.format());
        Ok(exit::DONE)
    }
}

fn show(stacks: &[(&StackId, Value)], format: Format) {
    if format == Format::Json {
        return print_json(
            &json!({ "stacks": stacks.iter().map(|(id, outputs)| json!({ "id": id, "outputs": outputs })).collect::<Value>() }),
        );
    }
    for (id, outputs) in stacks {
        let mut lines = String::new();
        for (entry, value) in outputs.as_object().into_iter().flatten() {
            match value.as_object() {
                Some(fields) => lines.extend(
                    fields
                        .iter()
                        .map(|(name, value)| format!("{entry}.{name} = {value}\n")),
                ),
                None => lines += &format!("{entry} = {value}\n"),
            }
        }
        let indent = if format == Format::Markdown {
            "\n    "
        } else {
            "  "
        };
        print(&format!(
            "{}\n{}",
            paint(BOLD, id),
            indented(
                if lines.is_empty() {
                    "no outputs"
                } else {
                    &lines
                },
                indent
            )
        ));
    }
}
