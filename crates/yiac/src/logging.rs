//! The log on standard error: warnings always, and with `--verbose` each command, request and decision.

use std::io::{self, Write};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use yiac_plan::printable;

use crate::args::GlobalOptions;

pub fn start(options: &GlobalOptions) {
    // GitHub sets this when a run is repeated with debug logging, which is how a pipeline asks for the log.
    let is_debug_run = std::env::var_os("RUNNER_DEBUG").is_some_and(|value| value == "1");
    let level = if options.verbose || is_debug_run {
        Level::DEBUG
    } else {
        Level::WARN
    };
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(|| LogLine)
        .without_time()
        .with_target(false);
    // Only our own crates log, since a library's debug lines could hold a token.
    let targets = Targets::new().with_target("yiac", level);
    tracing_subscriber::registry()
        .with(lines)
        .with(targets)
        .init();
}

/// Gets one whole event in each write. It keeps the event on one line, where no user's text can be a workflow command.
struct LogLine;

impl Write for LogLine {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let line = String::from_utf8_lossy(event)
            .trim_end()
            .replace('\n', "\\n");
        io::stderr().write_all((printable(&line) + "\n").as_bytes())?;
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}
