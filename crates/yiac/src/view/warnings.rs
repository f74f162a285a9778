//! Warnings that have a place in a file.

use yiac_config::Diagnostic;
use yiac_plan::printable;

use super::output::say;

pub fn warnings(warnings: &[Diagnostic]) {
    for it in warnings {
        say(&printable(&format!("warning: {}: {}", it.span, it.message)));
        say(&printable(&format!("  help: {}", it.help)));
    }
}
