//! Reports and errors, in each format.

use serde_json::json;
use yiac_error::Error;
use yiac_plan::{
    Action, COMMENT_LIMIT, Place, Problem, Report, Safe, StackReport, Stage, Status, markdown,
    plural, printable,
};

use crate::args::Format;
use crate::view::output::{BOLD, DIM, GREEN, RED, YELLOW, indented, paint, print, print_json, say};

/// How much of each plan a text report has.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Changes,
    /// For when the changes were shown already.
    Summary,
}

pub fn show(report: &Report, format: Format, detail: Detail) {
    match format {
        Format::Text | Format::Mermaid | Format::Dot | Format::Jsonl | Format::Csv => {
            print(&text(report, detail))
        }
        Format::Json => print_json(&json!(report)),
        Format::Markdown => print(&markdown(report, COMMENT_LIMIT)),
        Format::Sarif => print_json(&yiac_plan::sarif(report)),
    }
}

pub fn text(report: &Report, detail: Detail) -> String {
    let mut sections: Vec<_> = report
        .stacks
        .iter()
        .map(|it| stack(it, report.stage, detail))
        .collect();
    sections.extend(report.errors.iter().map(|it| problem(it, "")));
    sections.extend(
        report
            .all_notes()
            .iter()
            .map(|note| format!("note: {}\n", printable(note))),
    );
    for (freeze, stacks) in report.freezes() {
        sections.push(indented(
            &format!("warning: {}: {freeze}", stacks.join(", ")),
            "",
        ));
    }
    for it in report.expiring().keys() {
        sections.push(indented(&format!("about to expire: {}", it.exception), ""));
    }
    sections.extend(report.cost().map(|cost| cost + "\n"));
    sections.push(paint(BOLD, &report.verdict()) + "\n");
    sections.join("\n")
}

pub fn at(place: Option<&Place>) -> String {
    place
        .map(|place| paint(DIM, &format!("  {place}")))
        .unwrap_or_default()
}

pub fn stack(stack: &StackReport, stage: Stage, detail: Detail) -> String {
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
        .filter(|_| detail == Detail::Changes)
    {
        let style = match change.action {
            _ if change.destroys() => RED,
            Action::Create => GREEN,
            _ => YELLOW,
        };
        text += &format!(
            "  {}{}\n",
            paint(style.bold(), &change.heading()),
            at(change.place.as_ref())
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
        text += &format!(
            "  {}{}\n",
            paint(YELLOW.bold(), &heading),
            at(it.place.as_ref())
        );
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
            at(finding.place.as_ref())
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
            at(warning.place.as_ref())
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
            .all_notes()
            .map(|note| indented(&format!("note: {note}"), "  ")),
    );
    text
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
                it.span,
                it.message,
                it.advice()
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
        show(
            &Report {
                errors: error.problems(),
                ..Report::default()
            },
            format,
            Detail::Summary,
        );
    }
}
