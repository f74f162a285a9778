//! What `drift --accept` edited and left, in each format.

use serde_json::json;
use yiac_accept::{Accepted, Outcome};

use crate::args::Format;
use crate::view::output::{BOLD, GREEN, YELLOW, indented, paint, print, print_json};
use crate::view::report::{self, Detail, at};

pub fn show(outcome: &Outcome, format: Format, dry_run: bool) {
    match format {
        Format::Json => print_json(&json!(outcome)),
        Format::Markdown => print(&outcome.markdown()),
        Format::Sarif => report::show(&outcome.report, format, Detail::Changes),
        _ => print(&text(outcome, dry_run)),
    }
}

fn text(outcome: &Outcome, dry_run: bool) -> String {
    let one_line = |text: String| text.replace('\n', " ");
    let mut text = String::new();
    for it in &outcome.accepted {
        let heading = one_line(format!("accept {}:{}", it.stack, it.entry));
        text += &format!("{}{}\n", paint(GREEN.bold(), &heading), at(Some(&it.place)));
        let change = format!("{}: {}", it.field, it.change(str::to_owned));
        text += &indented(&one_line(change), "  ");
        if it.may_undo_a_change {
            text += &indented(&format!("warning: {}", Accepted::WARNING), "  ");
        }
    }
    for it in &outcome.left {
        let heading = one_line(format!("leave {}:{}", it.stack, it.label));
        text += &format!(
            "{}{}\n",
            paint(YELLOW.bold(), &heading),
            at(it.place.as_ref())
        );
        let attribute = it.attribute.as_ref().map(|it| format!("{it}: "));
        text += &indented(&one_line(attribute.unwrap_or_default() + &it.reason), "  ");
    }
    let lead = match (outcome.files.is_empty(), dry_run) {
        (true, _) => "No file was edited.",
        (false, true) => "No file was edited, since this is a dry run. With the edits:",
        (false, false) => "With the edits:",
    };
    let gap = if text.is_empty() { "" } else { "\n" };
    let verdict = paint(BOLD, &outcome.verdict());
    let scan = report::text(&outcome.report, Detail::Changes);
    format!("{text}{gap}{verdict}. {lead}\n\n{scan}")
}
