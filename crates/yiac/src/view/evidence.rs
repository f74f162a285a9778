//! The evidence of applies, in each format. Anyone who can push a branch can write a record, so all of it is only text.

use serde_json::json;
use yiac_ci::{ApplyEnd, AuditLine};
use yiac_error::Error;
use yiac_plan::escape::one_line;
use yiac_plan::plural;

use super::output::{print, print_json, print_json_line};
use super::page::Page;
use crate::args::Format;

pub fn show(subject: &str, lines: &[AuditLine], format: Format) -> Result<(), Error> {
    match format {
        Format::Json => print_json(&json!({ "applies": lines })),
        Format::Jsonl => lines.iter().for_each(|it| print_json_line(&json!(it))),
        Format::Csv => print(&csv(lines).map_err(|error| Error::failed(error, ""))?),
        Format::Markdown => print(&page(subject, lines).markdown),
        _ => print(&page(subject, lines).text),
    }
    Ok(())
}

fn text(value: &Option<impl ToString>) -> String {
    value.as_ref().map(ToString::to_string).unwrap_or_default()
}

pub fn time(line: &AuditLine) -> String {
    line.time.strftime("%Y-%m-%d %H:%M").to_string()
}

/// What was done, or else what was approved.
fn changes(line: &AuditLine) -> String {
    let apply = &line.apply;
    let made = apply.made.map(|it| it.sentence(true));
    let is_done = apply.status == ApplyEnd::Applied;
    text(&made.or(apply.counts.map(|it| it.sentence(is_done))))
}

fn freeze(line: &AuditLine) -> Option<String> {
    let broken = line.apply.freeze.as_ref()?;
    let (freeze, glass) = (&broken.freeze, &broken.break_glass);
    Some(format!(
        "{} gave the reason \"{}\" during the freeze from {} until {} ({})",
        glass.by, glass.reason, freeze.from, freeze.until, freeze.reason
    ))
}

fn page(subject: &str, lines: &[AuditLine]) -> Page {
    let doubted = lines.iter().filter(|it| !it.confirmed).count();
    let mut page = Page::new(&format!(
        "Applies in {subject}: {}, {doubted} not confirmed",
        plural(lines.len(), "stack")
    ));
    let row = |line: &AuditLine| {
        let apply = &line.apply;
        [
            time(line),
            text(&apply.stack),
            apply.status.words().into(),
            changes(line),
            text(&apply.approver),
            text(&apply.pull_request),
            text(&apply.commit).chars().take(7).collect(),
            text(&apply.run),
            if line.confirmed { "yes" } else { "NO" }.into(),
        ]
    };
    let header = [
        "Time (UTC)",
        "Stack",
        "Result",
        "Changes",
        "Approver",
        "Pull request",
        "Commit",
        "Run",
        "Confirmed",
    ];
    if !lines.is_empty() {
        page.table(header, lines.iter().map(row));
    }
    let mut list = |title: &str, say: &dyn Fn(&AuditLine) -> Vec<String>| {
        let items = lines.iter().flat_map(|line| {
            let name = format!("{} {}", time(line), text(&line.apply.stack));
            say(line).into_iter().map(move |it| (name.clone(), it))
        });
        page.list(title, items);
    };
    list("Waivers", &|it| it.apply.waivers.clone());
    list("Applied during a freeze", &|it| Vec::from_iter(freeze(it)));
    list("Not confirmed", &|it| {
        Vec::from_iter(
            it.doubt
                .map(|why| format!("{why} (deployment {})", it.deployment)),
        )
    });
    page
}

/// A spreadsheet runs a cell that starts like a formula, and rewrites one that reads as a number. `'` stops both.
fn as_text(cell: &str) -> String {
    let cell = one_line(cell);
    let is_formula = cell
        .trim_start()
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    match is_formula || cell.trim().parse::<f64>().is_ok() {
        true => format!("'{cell}"),
        false => cell,
    }
}

fn csv(lines: &[AuditLine]) -> Result<String, csv::Error> {
    type Column = (&'static str, fn(&AuditLine) -> String);
    let columns: [Column; 17] = [
        ("time", |it| format!("{:.0}", it.time)),
        ("stack", |it| as_text(&text(&it.apply.stack))),
        ("result", |it| it.apply.status.words().into()),
        ("changes", changes),
        ("approval", |it| as_text(&text(&it.apply.approval))),
        ("approver", |it| as_text(&text(&it.apply.approver))),
        ("pull_request", |it| text(&it.apply.pull_request)),
        ("commit", |it| as_text(&text(&it.apply.commit))),
        ("run", |it| text(&it.apply.run)),
        ("attempt", |it| text(&it.apply.attempt)),
        ("platform_ref", |it| as_text(&text(&it.apply.platform_ref))),
        ("digest", |it| as_text(&text(&it.apply.digest))),
        ("waivers", |it| as_text(&it.apply.waivers.join(" | "))),
        ("freeze", |it| as_text(&text(&freeze(it)))),
        ("confirmed", |it| it.confirmed.to_string()),
        ("doubt", |it| text(&it.doubt)),
        ("deployment", |it| it.deployment.to_string()),
    ];
    let mut bytes = Vec::new();
    // Some spreadsheets split an unquoted cell at `;`.
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::Always)
        .from_writer(&mut bytes);
    writer.write_record(columns.map(|(name, _)| name))?;
    for line in lines {
        writer.write_record(columns.map(|(_, cell)| cell(line)))?;
    }
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
