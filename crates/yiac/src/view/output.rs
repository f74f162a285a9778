//! The two streams. Data goes to standard output, and the rest to standard error.

use std::io::{self, Write};
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};
use serde_json::Value;
use yiac_plan::printable;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

/// Why output was lost. It is told at the end, since the process must not stop while an engine is running.
pub static LOST: OnceLock<io::Error> = OnceLock::new();

fn write(mut out: impl Write, text: &str) {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => _ = LOST.set(error),
        _ => {}
    }
}

pub fn print(text: &str) {
    write(anstream::stdout(), text);
}

pub fn say(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub fn print_json(value: &Value) {
    print_json_text(&format!("{value:#}\n"));
}

pub fn print_json_line(value: &Value) {
    print_json_text(&format!("{value}\n"));
}

/// The Actions runner reads `##[` as a command even inside JSON.
fn print_json_text(json: &str) {
    write(io::stdout(), &json.replace("##[", "#\\u0023["));
}

pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text))
}

pub fn indented(text: &str, indent: &str) -> String {
    printable(text)
        .lines()
        .map(|line| format!("{indent}{line}").trim_end().to_owned() + "\n")
        .collect()
}
