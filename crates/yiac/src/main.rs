//! Arguments become a request, `yiac-run` answers it with data, and a view prints that.

mod args;
mod commands;
mod exit;
mod fleet;
mod manual;
mod platform;
mod progress;
mod setup;
mod view;

use std::process::ExitCode;

use clap::Parser;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main(worker_threads = 1)]
async fn main() -> ExitCode {
    // A panic's message may quote the text that was being redacted.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic
            .location()
            .map(ToString::to_string)
            .unwrap_or_default();
        view::say(&format!(
            "error: yiac panicked at {place}. This is a bug; please report it."
        ));
    }));
    let cli = args::Cli::parse();
    // Only our own crates log, since a library's debug lines could hold a token.
    let level = if cli.verbose {
        Level::DEBUG
    } else {
        Level::WARN
    };
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .without_time()
        .with_target(false);
    tracing_subscriber::registry()
        .with(lines)
        .with(Targets::new().with_target("yiac", level))
        .init();

    let code = commands::run(&cli).await.unwrap_or_else(|error| {
        view::error(&error, cli.format);
        exit::of_error(&error)
    });
    let Some(error) = view::LOST.get() else {
        return ExitCode::from(code);
    };
    view::say(&format!(
        "error: the command ran, but its output could not be written: {error}"
    ));
    ExitCode::from(code.max(exit::FAILED))
}
