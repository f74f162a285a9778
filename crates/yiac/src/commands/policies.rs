//! `yiac policies`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde_json::json;
use yiac_error::Error;
use yiac_plan::{plural, printable};
use yiac_run::{RegoTest, Request, TestOutcome};

use crate::app::App;
use crate::args::Format;
use crate::exit;
use crate::view::output::{print, print_json};

#[derive(Args)]
pub struct Policies {
    #[command(subcommand)]
    action: PoliciesAction,
}

#[derive(Subcommand)]
enum PoliciesAction {
    /// Run the `test_` rules of your Rego, on the `opa` that the gate uses
    Test {
        /// [default: this repository's policies/]
        #[arg(value_name = "DIR")]
        dirs: Vec<PathBuf>,
    },
}

impl Policies {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let PoliciesAction::Test { dirs } = &self.action;
        let request = Request {
            policy_dirs: dirs,
            ..app.request_for(app.any_consumer()?, Vec::new())
        };
        let tests = request.test_policies().await?;
        match app.format() {
            Format::Json => print_json(&json!({ "tests": tests })),
            _ => print(&printable(&summary(&tests))),
        }
        match tests.iter().any(|it| it.outcome == TestOutcome::Failed) {
            true => Ok(exit::BAD_INPUT),
            false => Ok(exit::DONE),
        }
    }
}

fn summary(tests: &[RegoTest]) -> String {
    let with = |outcome| tests.iter().filter(move |it| it.outcome == outcome);
    let mut text = String::new();
    for test in with(TestOutcome::Failed) {
        text += &format!("{}:{}: {} failed\n", test.file, test.line, test.name);
        text.extend(test.detail.lines().map(|line| format!("  {line}\n")));
    }
    text + &format!(
        "{}: {} passed, {} failed, {} skipped\n",
        plural(tests.len(), "test"),
        with(TestOutcome::Passed).count(),
        with(TestOutcome::Failed).count(),
        with(TestOutcome::Skipped).count(),
    )
}
