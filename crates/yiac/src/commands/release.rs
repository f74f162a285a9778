//! `yiac release`.

use clap::Args;
use serde_json::json;
use yiac_error::Error;
use yiac_fleet::{Candidate, Participant, Trial};
use yiac_plan::printable;

use crate::app::App;
use crate::args::{Format, InventoryFile};
use crate::exit;
use crate::fleet::{self, Findings, role, sentence};
use crate::view::output::{print, print_json};
use crate::view::page::Page;

#[derive(Args)]
pub struct Release {
    /// Such as v1.2.0-rc.1
    tag: String,
    #[command(flatten)]
    inventory: InventoryFile,
    /// How long each consumer must run on it
    #[arg(long, value_name = "N", default_value = "7")]
    days: u32,
    /// Failed workflow runs that are not the candidate's fault
    #[arg(long, value_name = "RUN", value_delimiter = ',')]
    excuse: Vec<u64>,
    /// Only report; open no pull request
    #[arg(long)]
    dry_run: bool,
    /// Check the tag and print its release notes instead
    #[arg(long, conflicts_with_all = ["days", "excuse", "dry_run"])]
    notes: bool,
}

impl Release {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let fleet = fleet::open(app, &self.inventory)?;
        if self.notes {
            let notes = yiac_fleet::notes(&fleet, &self.tag)?;
            match app.format() {
                Format::Json => print_json(&json!({ "notes": notes })),
                _ => print(&printable(&notes)),
            }
            return Ok(exit::DONE);
        }
        let candidate = Candidate {
            tag: &self.tag,
            days: self.days,
            excused: &self.excuse,
            opens_pulls: !self.dry_run,
        };
        let trial = fleet.trial(&candidate).await?;
        let has_gap = trial.consumers.iter().any(|it| !it.errors.is_empty());
        let findings = Findings {
            data: json!(trial),
            page: page(&trial),
            is_blocked: !trial.ready && !has_gap,
            has_gap,
        };
        findings.finish(app)
    }
}

fn page(trial: &Trial) -> Page {
    let Trial {
        candidate,
        ready,
        obstacles,
        consumers,
    } = trial;
    let mut page = Page::new(&format!(
        "`{candidate}` is {}",
        if *ready { "ready" } else { "not ready" }
    ));
    let items = |say: fn(&Participant) -> Vec<String>| {
        consumers.iter().flat_map(move |it| {
            say(it)
                .into_iter()
                .map(|sentence| (it.name.clone(), sentence))
        })
    };
    page.list(
        "Not checked",
        items(|it| it.errors.iter().map(sentence).collect()),
    );
    let shared = obstacles.iter().map(|it| (candidate.clone(), it.clone()));
    page.list("In the way", items(|it| it.obstacles.clone()).chain(shared));
    let rows = consumers.iter().map(|it| {
        let [plans, applies, drift] =
            [it.plans, it.applies, it.drift_runs].map(|count| count.to_string());
        let days = it.days.map(|days| days.to_string()).unwrap_or_default();
        [
            it.name.clone(),
            role(it.role),
            it.r#ref.clone().unwrap_or_default(),
            days,
            plans,
            applies,
            drift,
        ]
    });
    page.table(
        [
            "Consumer",
            "Role",
            "Ref",
            "Days",
            "Plans",
            "Applies",
            "Drift runs",
        ],
        rows,
    );
    page.list(
        "Pull requests",
        items(|it| Vec::from_iter(it.pull_request.clone())),
    );
    page.list(
        "Excused failures",
        items(|it| it.excused.iter().map(|run| format!("run {run}")).collect()),
    );
    page
}
