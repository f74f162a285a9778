//! Everything that is printed. Data goes to standard output, and the rest to standard error.

use std::io;
use std::io::Write;
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};
use serde_json::{Value, json};
use yiac_error::Error;
use yiac_notify::Message;
use yiac_plan::{
    Action, COMMENT_LIMIT, Diagram, Place, Problem, Report, Safe, StackReport, Stage, Status,
    markdown, plural, printable,
};
use yiac_stack::{Difference, Parity};
use yiac_types::StackId;

use crate::args::Format;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

/// Why output was lost. It is told at the end, since the process must not stop while an engine is running.
pub static LOST: OnceLock<io::Error> = OnceLock::new();

fn write(mut out: impl Write, text: &str) {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => drop(LOST.set(error)),
        _ => {}
    }
}

pub fn print(text: &str) {
    write(anstream::stdout(), text);
}

pub fn say(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// The Actions runner reads `##[` as a command even inside JSON.
pub fn print_json(value: &Value) {
    write(
        io::stdout(),
        &format!("{value:#}\n").replace("##[", "#\\u0023["),
    );
}

pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text))
}

pub fn report(report: &Report, format: Format, with_changes: bool) {
    match format {
        Format::Text | Format::Mermaid | Format::Dot => print(&text(report, with_changes)),
        Format::Json => print_json(&json!(report)),
        Format::Markdown => print(&markdown(report, COMMENT_LIMIT)),
        Format::Sarif => print_json(&yiac_plan::sarif(report)),
    }
}

/// A drift scan and, for a dry run, what it would send.
pub fn scan(scan: &Report, messages: Option<&Vec<Message>>, format: Format) {
    let Some(messages) = messages else {
        return report(scan, format, true);
    };
    if format == Format::Json {
        let mut all = json!(scan);
        all["messages"] = json!(messages);
        return print_json(&all);
    }
    report(scan, format, true);
    print(if messages.is_empty() {
        "\nNothing would be sent, though an open ticket would be closed.\n"
    } else {
        ""
    });
    messages.iter().for_each(|it| {
        print(&printable(&format!(
            "\nWould send to {}:\n{:#}\n",
            it.to, it.body
        )))
    });
}

pub fn text(report: &Report, with_changes: bool) -> String {
    let mut sections: Vec<_> = report
        .stacks
        .iter()
        .map(|it| stack(it, report.stage, with_changes))
        .collect();
    sections.extend(report.errors.iter().map(|it| problem(it, "")));
    sections.extend(
        report
            .all_notes()
            .iter()
            .map(|note| format!("note: {}\n", printable(note))),
    );
    sections.extend(report.cost().map(|cost| cost + "\n"));
    sections.push(paint(BOLD, &report.verdict()) + "\n");
    sections.join("\n")
}

fn at(place: &Option<Place>) -> String {
    place
        .as_ref()
        .map(|place| paint(DIM, &format!("  {place}")))
        .unwrap_or_default()
}

fn stack(stack: &StackReport, stage: Stage, with_changes: bool) -> String {
    let status = match stack.status {
        _ if stage == Stage::Drift => format!("{}, ", stack.drift().word()),
        Status::Failed | Status::Blocked | Status::Waiting => {
            paint(RED.bold(), &format!("{}, ", stack.status.word()))
        }
        _ => String::new(),
    };
    let mut text = format!("{}: {status}{}\n", paint(BOLD, &stack.id), stack.summary());
    for change in stack
        .in_reading_order()
        .into_iter()
        .filter(|_| with_changes)
    {
        let style = match change.action {
            _ if change.destroys() => RED,
            Action::Create => GREEN,
            _ => YELLOW,
        };
        text += &format!(
            "  {}{}\n",
            paint(style.bold(), &change.heading()),
            at(&change.place)
        );
        for line in change.lines() {
            let style = [('+', GREEN), ('-', RED)]
                .iter()
                .find(|(sign, _)| *sign == line.sign)
                .map_or(DIM, |(_, style)| *style);
            text += &format!(
                "    {}\n",
                paint(style, &format!("{} {}", line.sign, line.text))
            );
        }
    }
    text.extend(stack.loosened.iter().map(|how| {
        format!(
            "  {} {}\n",
            paint(YELLOW.bold(), "loosens a gate:"),
            printable(how)
        )
    }));
    for it in &stack.additions {
        let heading = printable(&format!("added to {}: {}", it.label, it.what).replace('\n', " "));
        text += &format!("  {}{}\n", paint(YELLOW.bold(), &heading), at(&it.place));
        text += &indented(yiac_plan::Addition::REMEDY, "    ");
    }
    for finding in &stack.findings {
        let (style, verdict) = match (finding.blocking, &finding.waiver) {
            (true, _) => (RED, "blocked by"),
            (false, Some(_)) => (YELLOW, "waived"),
            (false, None) => (YELLOW, "advice from"),
        };
        let subject = if finding.label.is_empty() {
            String::new()
        } else {
            printable(&format!(" on {}", finding.label))
        };
        text += &format!(
            "  {}{subject}{}\n",
            paint(style.bold(), &format!("{verdict} {}", finding.policy)),
            at(&finding.place)
        );
        text += &indented(&finding.message, "    ");
        text.extend(
            finding
                .waiver
                .as_ref()
                .map(|waiver| indented(&format!("waiver: {waiver}"), "    ")),
        );
    }
    for warning in &stack.warnings {
        let heading = printable(&warning.heading());
        text += &format!(
            "  {}: {heading}{}\n",
            paint(YELLOW.bold(), "warning"),
            at(&warning.place)
        );
        text += &indented(&warning.detail, "    ");
    }
    text.extend(stack.errors.iter().map(|it| problem(it, "  ")));
    text.extend(
        stack
            .cautions
            .iter()
            .map(|caution| indented(&format!("warning: {caution}"), "  ")),
    );
    text.extend(
        stack
            .notes
            .iter()
            .map(|note| indented(&format!("note: {note}"), "  ")),
    );
    text
}

fn indented(text: &str, indent: &str) -> String {
    printable(text)
        .lines()
        .map(|line| format!("{indent}{line}").trim_end().to_owned() + "\n")
        .collect()
}

pub fn problem(problem: &Problem, indent: &str) -> String {
    let mut text = format!(
        "{indent}{}: {}\n",
        paint(RED.bold(), "error"),
        printable(&problem.message)
    );
    let indent = format!("{indent}  ");
    text.extend(
        problem
            .place
            .as_ref()
            .map(|place| indented(&format!("--> {place}"), &indent)),
    );
    text += &indented(&problem.detail, &indent);
    text.extend(
        (!problem.help.is_empty()).then(|| indented(&format!("help: {}", problem.help), &indent)),
    );
    text
}

pub fn error(error: &Error, format: Format) {
    if let Error::Input(diagnostics) = error {
        const QUOTED: usize = 50;
        let (clean, (first, rest)) = (
            |text: &str| printable(&Safe::from_input(text)),
            diagnostics.split_at(diagnostics.len().min(QUOTED)),
        );
        first.iter().for_each(|it| say(&(it.render(&clean) + "\n")));
        rest.iter().for_each(|it| {
            say(&clean(&format!(
                "{}: {} ({})",
                it.span, it.message, it.help
            )))
        });
        say(&format!(
            "Found {}. Nothing was run.",
            plural(diagnostics.len(), "error")
        ));
    } else {
        error
            .problems()
            .iter()
            .for_each(|it| say(problem(it, "").trim_end()));
    }
    if matches!(format, Format::Json | Format::Markdown | Format::Sarif) {
        report(
            &Report {
                errors: error.problems(),
                ..Report::default()
            },
            format,
            false,
        );
    }
}

/// Stack IDs, each with its reason if it has one.
pub fn list(stacks: &[(StackId, String)], format: Format) {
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

pub fn diagram(diagram: &Diagram, format: Format) {
    match format {
        Format::Json => print_json(&json!(diagram)),
        Format::Dot => print(&diagram.dot()),
        Format::Markdown => print(&yiac_plan::escape::fenced("mermaid", &diagram.mermaid())),
        _ => print(&diagram.mermaid()),
    }
}

pub fn outputs(stacks: &[(&StackId, Value)], format: Format) {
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

pub fn differences(environments: [&str; 2], all: &[Difference], format: Format) {
    if format == Format::Json {
        return print_json(&json!({ "environments": environments, "differences": all }));
    }
    // Indented, it is a code block in Markdown too.
    print(&format!(
        "{}\n",
        paint(
            BOLD,
            &format!(
                "{} -> {}: {}",
                environments[0],
                environments[1],
                plural(all.len(), "difference")
            )
        )
    ));
    for group in all.chunk_by(|a, b| a.parity == b.parity) {
        let title = match group[0].parity {
            Parity::Forbidden => paint(
                RED.bold(),
                "May not differ. Use one version, or give `override_versions` a reason:",
            ),
            Parity::Other => paint(YELLOW.bold(), "Differs in what is deployed:"),
            Parity::Expected => paint(
                BOLD,
                "May differ (size, count, names, gates, reviewers, account):",
            ),
        };
        print(&format!("\n{title}\n\n"));
        for same in group.chunk_by(|a, b| a.stacks == b.stacks) {
            print(&indented(&same[0].stacks.join(", "), "    "));
            for Difference { path, values, .. } in same {
                let [a, b] = values
                    .each_ref()
                    .map(|value| value.as_deref().unwrap_or("(none)"));
                print(&indented(&format!("{path}: {a} -> {b}"), "      "));
            }
        }
    }
}
