//! The command line. Each command has a file with its arguments, its request and its view, and gives an exit code.

mod apply;
mod check;
mod ci;
mod compat;
mod completions;
mod diff;
mod doctor;
mod drift;
mod evidence;
mod expand;
mod extract;
mod graph;
mod import;
mod init;
mod inspect;
mod inventory;
mod list;
mod migrate;
mod modules;
mod output;
mod pin;
mod plan;
mod policies;
mod release;
mod render;
mod run;
mod schema;
mod self_test;
mod unlock;
mod validate;

use clap::{CommandFactory, Parser, Subcommand};
use yiac_error::Error;

use crate::app::App;
use crate::args::{Format, GlobalOptions};

const AFTER_HELP: &str = "\
Examples:
  yiac init --cloud aws        start an infrastructure repository here
  yiac doctor                  say what its set-up still lacks
  yiac validate                name every mistake in the YAML
  yiac plan aws/dev            plan one environment
  yiac apply 'aws/*/network'   apply a stack in every environment

Exit codes:
  0 done, with or without changes   3 blocked by a gate or an approval
  1 the engine or a service failed  4 drift found
  2 bad input or usage";

/// Turns YAML into reviewed, policy-checked OpenTofu or Terraform plans.
#[derive(Parser)]
#[command(name = "yiac", version, after_help = AFTER_HELP, max_term_width = 100)]
pub struct Cli {
    #[command(flatten)]
    pub options: GlobalOptions,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start an infrastructure repository: settings, a workflow and a first stack
    Init(init::Init),
    /// Check the tools, credentials, state storage and GitHub set-up, and say what is missing
    Doctor,
    /// Record the tools' checksums, and move to another platform ref
    Pin(pin::Pin),
    /// Run every check that needs no cloud
    Validate(validate::Validate),
    /// List stacks, or those that a change affects
    List(list::List),
    /// Print a stack's YAML with its blueprint, variables and loops filled in
    Expand(expand::Expand),
    /// Turn copies of a stack into one blueprint and their inputs
    Extract(extract::Extract),
    /// Write the entries for objects that exist already, and plan them
    #[command(
        after_help = "Examples:\n  yiac import aws/dev/data aws_s3_bucket.logs acme-logs\n  yiac import aws/dev/network --from-state network.tfstate"
    )]
    Import(import::Import),
    /// Print the root module that the engine is given
    Render(render::Render),
    /// Draw the order of stacks, or of one stack's entries
    Graph(graph::Graph),
    /// Show what would change, and run the gates
    Plan(plan::Plan),
    /// Plan, run the gates, ask, and apply, in dependency order
    Apply(apply::Apply),
    /// Destroy the stacks' resources, in reverse dependency order
    Destroy(apply::Rollout),
    /// Plan every stack to find drift, and tell the channels that are configured
    Drift(drift::Drift),
    /// Print the stacks' outputs, with sensitive ones hidden
    Output(output::Output),
    /// Report on any plan JSON and run the gates, inside a repository or outside one
    Check(check::Check),
    /// Run the engine itself in a stack's prepared root; its output is not redacted
    #[command(after_help = "Example: yiac run aws/dev/network -- state list")]
    Run(run::Run),
    /// Release the state lock of a run that died
    Unlock(unlock::Unlock),
    /// Copy a stack's state to the backend or key that its settings now name
    Migrate(migrate::Migrate),
    /// Show what differs between two environments, and fail if something may not
    Diff(diff::Diff),
    /// List the modules, show one, or check them
    Modules(modules::Modules),
    /// Test your own Rego policies
    Policies(policies::Policies),
    /// Write JSON Schema for editors into .schemas/, with every module's inputs
    Schema,
    /// Print a shell's completion script
    Completions(completions::Completions),
    /// Print a hash of each part of every stack, for `compat` to compare
    Inspect,
    /// Export who approved which apply, when, and with which waivers
    Evidence(evidence::Evidence),
    /// Compare two platforms on every consumer's stacks
    #[command(
        after_help = "A PLATFORM is a folder, a git ref, a yiac binary, release:TAG or release:previous.\n\
        The consumers in REPO_SUBSCRIPTION_MAPPING are also planned."
    )]
    Compat(compat::Compat),
    /// Show each consumer's ref, last applies, drift, waivers, modules and breaches of the rules
    Inventory(inventory::Inventory),
    /// Pin the volunteers and sandboxes to a release candidate, and report its trial
    Release(release::Release),
    /// Say which of the pipeline's assumptions about GitHub hold; the Self-test workflow runs this
    SelfTest,
    /// The steps of the reusable workflow
    #[command(hide = true)]
    Ci(ci::Ci),
}

impl Command {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let only_for = match (app.format(), self) {
            (Format::Mermaid | Format::Dot, Self::Graph(_)) => None,
            (Format::Jsonl | Format::Csv, Self::Evidence(_)) => None,
            (Format::Mermaid | Format::Dot, _) => Some("graph"),
            (Format::Jsonl | Format::Csv, _) => Some("evidence"),
            _ => None,
        };
        if let Some(command) = only_for {
            return Err(Error::usage(
                format!("only `{command}` has this format"),
                "Use text, json or markdown.",
            ));
        }
        match self {
            Self::Init(command) => command.run(app).await,
            Self::Doctor => doctor::run(app).await,
            Self::Pin(command) => command.run(app).await,
            Self::Validate(command) => command.run(app).await,
            Self::List(command) => command.run(app),
            Self::Expand(command) => command.run(app),
            Self::Extract(command) => command.run(app),
            Self::Import(command) => command.run(app).await,
            Self::Render(command) => command.run(app).await,
            Self::Graph(command) => command.run(app),
            Self::Plan(command) => command.run(app).await,
            Self::Apply(command) => command.run(app).await,
            Self::Destroy(command) => command.destroy(app).await,
            Self::Drift(command) => command.run(app).await,
            Self::Output(command) => command.run(app).await,
            Self::Check(command) => command.run(app).await,
            Self::Run(command) => command.run(app).await,
            Self::Unlock(command) => command.run(app).await,
            Self::Migrate(command) => command.run(app).await,
            Self::Diff(command) => command.run(app),
            Self::Modules(command) => command.run(app).await,
            Self::Policies(command) => command.run(app).await,
            Self::Schema => schema::run(app),
            Self::Completions(command) => Ok(command.run(Cli::command())),
            Self::Inspect => inspect::run(app).await,
            Self::Evidence(command) => command.run(app).await,
            Self::Compat(command) => command.run(app).await,
            Self::Inventory(command) => command.run(app).await,
            Self::Release(command) => command.run(app).await,
            Self::SelfTest => self_test::run(app).await,
            Self::Ci(command) => command.run(app).await,
        }
    }
}
