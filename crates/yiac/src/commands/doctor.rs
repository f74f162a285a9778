//! `yiac doctor`.

use serde_json::json;
use yiac_error::Error;
use yiac_plan::printable;
use yiac_setup::doctor::{Check, CheckStatus, examine};

use crate::app::{App, catch_interrupts};
use crate::args::Format;
use crate::exit;
use crate::view::output::{GREEN, RED, YELLOW, paint, print, print_json};

pub async fn run(app: &App) -> Result<u8, Error> {
    let consumer = app.strict_consumer()?;
    catch_interrupts()?;
    let checks = examine(consumer, &app.host, &app.progress).await;
    show(&checks, app.format());
    let has_failed = checks
        .iter()
        .any(|check| check.status == CheckStatus::Failure);
    Ok(if has_failed { exit::FAILED } else { exit::DONE })
}

fn show(checks: &[Check], format: Format) {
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
