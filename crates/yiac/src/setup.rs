//! What `init` and `doctor` print.

use serde_json::json;
use yiac_plan::printable;
use yiac_setup::doctor::{Check, CheckStatus};
use yiac_setup::scaffold::Started;

use crate::args::Format;
use crate::view::{GREEN, RED, YELLOW, paint, print, print_json, say};

pub fn started(started: &Started, format: Format) {
    let Started {
        files,
        fill_in,
        next,
    } = started;
    if format == Format::Json {
        return print_json(&json!({ "files": files, "fill_in": fill_in, "next": next }));
    }
    files
        .iter()
        .for_each(|file| print(&format!("wrote {file}\n")));
    if !fill_in.is_empty() {
        say("\nFill in:");
        fill_in
            .iter()
            .for_each(|placeholder| say(&format!("  {placeholder}")));
    }
    say("\nNext:");
    next.iter()
        .zip(1..)
        .for_each(|(step, number): (_, usize)| say(&format!("  {number}. {step}")));
}

pub fn checks(checks: &[Check], format: Format) {
    if format == Format::Json {
        return print_json(&json!({ "checks": checks }));
    }
    for Check {
        name,
        status,
        message,
        fix,
    } in checks
    {
        let word = match status {
            CheckStatus::Ok => paint(GREEN, "ok     "),
            CheckStatus::Warning => paint(YELLOW.bold(), "warning"),
            CheckStatus::Failure => paint(RED.bold(), "failure"),
        };
        let bullet = if format == Format::Markdown { "- " } else { "" };
        print(&format!(
            "{bullet}{word}  {}\n",
            printable(format!("{name}: {message}. {fix}").trim_end())
        ));
    }
}
