//! The `yiac` program. Arguments become a request, another crate answers it with data, and a view prints that.

mod app;
mod args;
mod commands;
mod exit;
mod fleet;
mod logging;
mod platform;
mod progress;
mod view;

use std::process::ExitCode;

use clap::Parser;

use app::App;
use commands::Cli;
use view::output::{LOST, say};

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
        say(&format!(
            "error: yiac panicked at {place}. This is a bug; please report it."
        ));
    }));
    let Cli { options, command } = Cli::parse();
    logging::start(&options);
    let format = options.format;
    let run = async { command.run(&App::new(options)?).await };
    let code = run.await.unwrap_or_else(|error| {
        view::report::error(&error, format);
        exit::of_error(&error)
    });
    let Some(error) = LOST.get() else {
        return ExitCode::from(code);
    };
    say(&format!(
        "error: the command ran, but its output could not be written: {error}"
    ));
    ExitCode::from(code.max(exit::FAILED))
}
