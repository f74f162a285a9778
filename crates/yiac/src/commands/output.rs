//! `yiac output`.

use clap::Args;
use serde_json::{Value, json};
use yiac_error::Error;
use yiac_exec::{Declared, Outputs};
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

/// A declared output that has no plain value is only named, so that a script never takes a placeholder for it.
fn to_json((id, outputs): &(&StackId, Outputs)) -> Value {
    let mut values = outputs.others.clone();
    values.extend(outputs.plain());
    let names = outputs.declared.keys();
    let withheld: Vec<_> = names.filter(|name| !values.contains_key(*name)).collect();
    json!({ "id": id, "outputs": values, "withheld": withheld })
}

fn show(stacks: &[(&StackId, Outputs)], format: Format) {
    if format == Format::Json {
        return print_json(&json!({ "stacks": Value::from_iter(stacks.iter().map(to_json)) }));
    }
    for (id, outputs) in stacks {
        let mut lines = String::new();
        for (name, output) in &outputs.declared {
            lines += &match output {
                Declared::Plain(value) => format!("{name} = {value}\n"),
                Declared::Sensitive => format!("{name} = (sensitive)\n"),
                Declared::Absent => format!("{name} = (sensitive), null or not applied yet\n"),
            };
        }
        for (entry, value) in &outputs.others {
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
