//! `yiac modules`.

use clap::{Args, Subcommand};
use serde_json::json;
use yiac_error::Error;
use yiac_plan::{plural, printable};
use yiac_repo::Consumer;
use yiac_setup::modules::{Checked, Library};

use crate::app::{App, catch_interrupts};
use crate::args::Format;
use crate::exit;
use crate::view::manual::{show_list, show_manual};
use crate::view::output::{print, print_json};
use crate::view::report::problem;

#[derive(Args)]
pub struct Modules {
    #[command(subcommand)]
    action: Option<ModulesAction>,
}

#[derive(Subcommand)]
enum ModulesAction {
    /// List this repository's modules and the catalog's (the default)
    List,
    /// Print a module's example, inputs and outputs
    Show { name: String },
    /// Check modules' rules, format and lint, and run their tests
    Check {
        /// [default: this repository's own modules; outside a repository, the catalog]
        names: Vec<String>,
    },
}

impl Modules {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let (consumer, format) = (app.any_consumer()?, app.format());
        let open = |names| Library::open(consumer, &app.host, names);
        match self.action.as_ref().unwrap_or(&ModulesAction::List) {
            ModulesAction::List => show_list(&open(&[])?.manuals(), format),
            ModulesAction::Show { name } => {
                for manual in open(std::slice::from_ref(name))?.manuals() {
                    show_manual(&manual, format);
                }
            }
            ModulesAction::Check { names } => {
                catch_interrupts()?;
                let only_own = names.is_empty() && Consumer::find_root(&app.cwd).is_some();
                let checked = open(names)?.check(only_own, &app.host, &app.progress).await;
                show_checked(&checked, format);
                if checked.iter().any(|module| !module.errors.is_empty()) {
                    return Ok(exit::BAD_INPUT);
                }
            }
        }
        Ok(exit::DONE)
    }
}

fn show_checked(all: &[Checked], format: Format) {
    if format == Format::Json {
        return print_json(&json!({ "modules": all }));
    }
    for module in all {
        let verdict = if module.errors.is_empty() {
            format!("passed {}", module.steps.join(", "))
        } else {
            "failed".into()
        };
        print(&printable(&format!("{}: {verdict}\n", module.name)));
        module
            .errors
            .iter()
            .for_each(|error| print(&problem(error, "  ")));
    }
    print(&format!(
        "{} checked, {} failed\n",
        plural(all.len(), "module"),
        all.iter().filter(|it| !it.errors.is_empty()).count()
    ));
}
