//! The platform team's commands.

mod page;
mod views;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, Subcommand};
use serde_json::json;
use yiac_config::Tree;
use yiac_error::Error;
use yiac_exec::Progress;
use yiac_fleet as fleet;
use yiac_fleet::{Answer, Candidate, Fleet, Judged};
use yiac_host::Host;

use crate::args::{Cli, Format};
use crate::{exit, view};

#[derive(Subcommand)]
pub enum Command {
    /// Compare two platforms on every consumer's stacks
    #[command(
        after_help = "A PLATFORM is a folder, a git ref, a yiac binary, release:TAG or release:previous.\n\
        The consumers in REPO_SUBSCRIPTION_MAPPING are also planned."
    )]
    Compat {
        #[command(flatten)]
        inventory: Inventory,
        #[arg(long, value_name = "PLATFORM", default_value = "release:previous")]
        /// What the consumers have now
        baseline: String,
        /// What they would get [default: --platform, or else this binary]
        #[arg(long, value_name = "PLATFORM")]
        candidate: Option<String>,
        /// Also plan the stacks whose root, modules and gates are the same
        #[arg(long)]
        all: bool,
    },
    /// Show each consumer's ref and modules, and flag production that is not on a release
    Inventory(Inventory),
    /// Pin the volunteers and sandboxes to a release candidate, and report its trial
    Release {
        /// Such as v1.2.0-rc.1
        tag: String,
        #[command(flatten)]
        inventory: Inventory,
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
    },
    /// Say which of the pipeline's assumptions about GitHub hold; the Self-test workflow runs this
    SelfTest,
}

#[derive(Args)]
pub struct Inventory {
    /// The list of consumers
    #[arg(
        long = "inventory",
        value_name = "FILE",
        default_value = "inventory.yaml"
    )]
    file: PathBuf,
}

impl Command {
    pub async fn run<'a>(
        &'a self,
        cli: &'a Cli,
        platform: Arc<dyn Tree>,
        host: &'a Host,
        progress: &'a dyn Progress,
    ) -> Result<u8, Error> {
        if cli.format == Format::Sarif {
            return Err(Error::usage(
                "this command has no SARIF",
                "Use text, json or markdown.",
            ));
        }
        let checkout = cli.platform.as_deref().unwrap_or(Path::new("."));
        let fleet = |inventory: &'a Inventory| Fleet {
            inventory: &inventory.file,
            platform,
            checkout,
            host,
            progress,
        };
        let (data, page, is_blocked, has_gap) = match self {
            Self::Compat {
                inventory,
                baseline,
                candidate,
                all,
            } => {
                let own = cli.platform.as_ref().map(|dir| dir.to_string_lossy());
                let found = fleet(inventory)
                    .compat(baseline, candidate.as_deref().or(own.as_deref()), *all)
                    .await?;
                let any = |is: fn(&Judged) -> bool| found.consumers.iter().any(is);
                (
                    json!(found),
                    views::compat(&found),
                    any(Judged::is_harmed),
                    any(Judged::has_gap),
                )
            }
            Self::Inventory(inventory) => {
                let all = fleet(inventory).usage_report().await?;
                let (is_flagged, has_gap) = (
                    all.iter().any(|it| it.flagged),
                    all.iter().any(|it| !it.errors.is_empty()),
                );
                (
                    json!({ "consumers": all }),
                    views::inventory(&all),
                    is_flagged,
                    has_gap,
                )
            }
            Self::Release {
                tag,
                inventory,
                notes: true,
                ..
            } => {
                let notes = fleet::notes(&fleet(inventory), tag)?;
                match cli.format {
                    Format::Json => view::print_json(&json!({ "notes": notes })),
                    _ => view::print(&yiac_plan::printable(&notes)),
                }
                return Ok(exit::DONE);
            }
            Self::Release {
                tag,
                inventory,
                days,
                excuse,
                dry_run,
                ..
            } => {
                let trial = fleet(inventory)
                    .trial(&Candidate {
                        tag,
                        days: *days,
                        excused: excuse,
                        opens_pulls: !dry_run,
                    })
                    .await?;
                let has_gap = trial.consumers.iter().any(|it| !it.errors.is_empty());
                (
                    json!(trial),
                    views::trial(&trial),
                    !trial.ready && !has_gap,
                    has_gap,
                )
            }
            Self::SelfTest => {
                let all = fleet::self_test(host).await?;
                let any = |answer: Answer| all.iter().any(|it| it.answer == answer);
                (
                    json!({ "assumptions": all }),
                    views::self_test(&all),
                    any(Answer::Broken),
                    any(Answer::NotChecked),
                )
            }
        };
        match cli.format {
            Format::Json => view::print_json(&data),
            Format::Markdown => view::print(&page.markdown),
            _ => view::print(&page.text),
        }
        fleet::summarise(host, &page.markdown)?;
        Ok(match (is_blocked, has_gap) {
            (true, _) => exit::BLOCKED,
            (false, true) => exit::FAILED,
            (false, false) => exit::DONE,
        })
    }
}
