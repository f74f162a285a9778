//! `yiac diff`.

use clap::Args;
use serde_json::json;
use yiac_error::Error;
use yiac_plan::plural;
use yiac_stack::{Difference, Parity};

use crate::app::App;
use crate::args::Format;
use crate::exit;
use crate::view::output::{BOLD, RED, YELLOW, indented, paint, print, print_json};

#[derive(Args)]
pub struct Diff {
    #[arg(value_name = "ENVIRONMENT", num_args = 2, required = true)]
    environments: Vec<String>,
}

impl Diff {
    pub fn run(&self, app: &App) -> Result<u8, Error> {
        let environments = [self.environments[0].as_str(), &self.environments[1]];
        let found = yiac_run::differences(app.consumer()?, environments)?;
        show(environments, &found, app.format());
        let is_forbidden = found.iter().any(|it| it.parity == Parity::Forbidden);
        Ok(if is_forbidden {
            exit::BLOCKED
        } else {
            exit::DONE
        })
    }
}

fn show(environments: [&str; 2], all: &[Difference], format: Format) {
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
