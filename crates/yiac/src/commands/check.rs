//! `yiac check`.

use std::fs::File;
use std::io::Read;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use clap::Args;
use yiac_error::Error;
use yiac_plan::Report;
use yiac_run::Request;

use crate::app::{App, catch_interrupts};
use crate::args::PolicyDirs;
use crate::exit;
use crate::view::report::{self, Detail};

#[derive(Args)]
pub struct Check {
    /// The output of `tofu show -json PLANFILE`; `-` reads standard input
    #[arg(value_name = "PLAN.json")]
    plan: PathBuf,
    /// Judge it by this stack's settings, not only by config.yaml
    #[arg(long)]
    stack: Option<String>,
    #[command(flatten)]
    policies: PolicyDirs,
}

impl Check {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let report = judge(app, &self.plan, None, &self.stack, &self.policies.dirs).await?;
        report::show(&report, app.format(), Detail::Changes);
        Ok(exit::of_report(&report))
    }
}

/// Judges the plan at `path`. The report calls it `name`, or else by its path.
pub async fn judge(
    app: &App,
    path: &Path,
    name: Option<&str>,
    stack: &Option<String>,
    policy_dirs: &[PathBuf],
) -> Result<Report, Error> {
    let json = read_plan(path).map_err(|error| {
        Error::usage(
            format!("cannot read {}: {error}", path.display()),
            "Give the UTF-8 output of `tofu show -json PLANFILE`.",
        )
    })?;
    let request = match stack {
        Some(_) => app.request(stack.as_slice())?,
        None => app.request_for(app.any_consumer()?, Vec::new()),
    };
    catch_interrupts()?;
    let whole = app.cwd.join(path);
    let inside = whole
        .strip_prefix(&request.consumer.root)
        .unwrap_or(path)
        .to_string_lossy();
    Request {
        policy_dirs,
        ..request
    }
    .check(name.unwrap_or(&inside), json.trim_start_matches('\u{feff}'))
    .await
}

fn read_plan(path: &Path) -> std::io::Result<String> {
    const MAX_BYTES: u64 = 512 << 20;
    let file = if path == "-" {
        std::io::stdin().as_fd().try_clone_to_owned()?.into()
    } else {
        File::open(path)?
    };
    let text = (file.metadata()?.len() <= MAX_BYTES)
        .then(|| std::io::read_to_string(file.take(MAX_BYTES + 1)));
    let text = text
        .transpose()?
        .filter(|text| text.len() as u64 <= MAX_BYTES);
    text.ok_or_else(|| std::io::Error::other(format!("it is larger than {} MiB", MAX_BYTES >> 20)))
}
