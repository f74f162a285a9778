//! Short answers: a message, the files that were written, or a list of stacks.

use serde_json::{Value, json};
use yiac_plan::printable;
use yiac_types::StackId;

use crate::args::Format;
use crate::view::output::{print, print_json};

pub fn message(message: &str, format: Format) {
    match format {
        Format::Json => print_json(&json!({ "message": message })),
        _ => print(&(printable(message) + "\n")),
    }
}

pub fn written_files(files: &[String], format: Format) {
    if format == Format::Json {
        return print_json(&json!({ "files": files }));
    }
    for file in files {
        message(&format!("wrote {file}"), format);
    }
}

/// Stack IDs, each with its reason if it has one.
pub fn stacks(stacks: &[(StackId, String)], format: Format) {
    let width = stacks
        .iter()
        .map(|(id, _)| id.chars().count())
        .max()
        .unwrap_or(0);
    let line = |(id, reason): &(StackId, String)| match format {
        Format::Markdown if reason.is_empty() => format!("- `{id}`\n"),
        Format::Markdown => format!("- `{id}`: {reason}\n"),
        _ => format!("{id:width$}  {reason}").trim_end().to_owned() + "\n",
    };
    match format {
        Format::Json => print_json(
            &json!({ "stacks": stacks.iter().map(|(id, reason)| json!({ "id": id, "reason": reason })).collect::<Value>() }),
        ),
        _ => print(&printable(&stacks.iter().map(line).collect::<String>())),
    }
}
