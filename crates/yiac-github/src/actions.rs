//! What a step says to the runner: outputs, the job summary, annotations and masks.

use std::fs::OpenOptions;
use std::io::{self, Write};

use yiac_plan::{Place, Report, printable};

/// The runner drops a step's annotations of one level beyond this many.
const MAX_ANNOTATIONS: usize = 10;
const MAX_ANNOTATION_CHARS: usize = 4000;

fn append(variable: &str, text: &str) -> io::Result<()> {
    let path = std::env::var_os(variable)
        .ok_or_else(|| io::Error::other(format!("{variable} is not set")))?;
    OpenOptions::new()
        .create(true)
        .append(true)
        .open(path)?
        .write_all(text.as_bytes())
}

/// One line of text is written bare, and anything else as compact JSON, so neither needs a delimiter.
pub fn set_output(name: &str, value: &serde_json::Value) -> io::Result<()> {
    let line = value.as_str().filter(|text| !text.contains(['\r', '\n']));
    let value = line.map_or_else(|| value.to_string(), str::to_owned);
    append("GITHUB_OUTPUT", &format!("{name}={value}\n"))
}

pub fn add_summary(markdown: &str) -> io::Result<()> {
    append("GITHUB_STEP_SUMMARY", markdown)
}

fn escape(message: &str) -> String {
    message
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn command(line: &str) {
    let _ = writeln!(io::stdout(), "{line}");
}

pub fn mask(secret: &str) {
    command(&format!("::add-mask::{}", escape(secret)));
}

pub fn warn(message: &str) {
    command(&annotation("warning", "yiac", message, None));
}

/// Marks the YAML lines behind a report's errors, findings and destroys.
pub fn annotate(report: &Report) {
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for problem in report
        .errors
        .iter()
        .chain(report.stacks.iter().flat_map(|stack| &stack.errors))
    {
        let body: Vec<_> = [&*problem.message, &problem.detail, &problem.help]
            .into_iter()
            .filter(|it| !it.is_empty())
            .collect();
        errors.push(("yiac".to_owned(), body.join("\n"), &problem.place));
    }
    for stack in &report.stacks {
        for finding in &stack.findings {
            let list = if finding.blocking {
                &mut errors
            } else {
                &mut warnings
            };
            list.push((
                format!("{} in {}", finding.policy, stack.id),
                format!("{}: {}", finding.label, finding.message),
                &finding.place,
            ));
        }
        let destroys = stack
            .changes
            .iter()
            .filter(|change| change.destroys() && change.place.is_some());
        warnings.extend(destroys.map(|change| {
            (
                format!("Destroys in {}", stack.id),
                change.heading(),
                &change.place,
            )
        }));
    }
    for (level, annotations) in [("error", errors), ("warning", warnings)] {
        for (title, message, place) in annotations.into_iter().take(MAX_ANNOTATIONS) {
            command(&annotation(level, &title, &message, place.as_ref()));
        }
    }
}

fn annotation(level: &str, title: &str, message: &str, place: Option<&Place>) -> String {
    let property = |text: &str| {
        escape(&printable(text))
            .replace(':', "%3A")
            .replace(',', "%2C")
    };
    let place = place
        .map(|place| format!("file={},line={},", property(&place.file), place.line))
        .unwrap_or_default();
    let message: String = printable(message)
        .chars()
        .take(MAX_ANNOTATION_CHARS)
        .collect();
    format!(
        "::{level} {place}title={}::{}",
        property(title),
        escape(&message)
    )
}
