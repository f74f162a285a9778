//! What the platform team's commands share: how they start, and how they show what they found.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use yiac_config::Tree;
use yiac_error::Error;
use yiac_fleet::{Fleet, Role};
use yiac_plan::Problem;

use crate::app::{App, catch_interrupts};
use crate::args::{Format, InventoryFile};
use crate::exit;
use crate::view::output::{print, print_json};
use crate::view::page::Page;

/// Gives the platform that the command runs with.
pub fn start(app: &App) -> Result<Arc<dyn Tree>, Error> {
    catch_interrupts()?;
    let platform = app.platform()?;
    if app.format() == Format::Sarif {
        return Err(Error::usage(
            "this command has no SARIF",
            "Use text, json or markdown.",
        ));
    }
    Ok(platform)
}

pub fn open<'a>(app: &'a App, inventory: &'a InventoryFile) -> Result<Fleet<'a>, Error> {
    Ok(Fleet {
        inventory: &inventory.file,
        platform: start(app)?,
        checkout: app.options.platform.as_deref().unwrap_or(Path::new(".")),
        host: &app.host,
        progress: &app.progress,
    })
}

pub struct Findings {
    pub data: Value,
    pub page: Page,
    /// Something needs a person's decision.
    pub is_blocked: bool,
    /// Something could not be checked.
    pub has_gap: bool,
}

impl Findings {
    /// Prints the findings, leaves them in the job's summary, and gives the exit code.
    pub fn finish(&self, app: &App) -> Result<u8, Error> {
        match app.format() {
            Format::Json => print_json(&self.data),
            Format::Markdown => print(&self.page.markdown),
            _ => print(&self.page.text),
        }
        yiac_fleet::summarise(&app.host, &self.page.markdown)?;
        Ok(match (self.is_blocked, self.has_gap) {
            (true, _) => exit::BLOCKED,
            (false, true) => exit::FAILED,
            (false, false) => exit::DONE,
        })
    }
}

pub fn sentence(problem: &Problem) -> String {
    let place = problem
        .place
        .as_ref()
        .map(|place| format!(" ({place})"))
        .unwrap_or_default();
    let parts = [
        &format!("{}{place}", problem.message),
        &*problem.detail,
        &problem.help,
    ]
    .map(str::to_owned);
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("; ")
}

pub fn problems<'a>(
    subject: &'a str,
    all: &'a [Problem],
) -> impl Iterator<Item = (String, String)> {
    all.iter()
        .map(move |problem| (subject.to_owned(), sentence(problem)))
}

pub fn role(role: Option<Role>) -> String {
    serde_json::json!(role)
        .as_str()
        .unwrap_or_default()
        .to_owned()
}
