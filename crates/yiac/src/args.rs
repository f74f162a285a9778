//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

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
    /// Run as if started in DIR
    #[arg(
        short = 'C',
        value_name = "DIR",
        global = true,
        help_heading = "Global options"
    )]
    pub dir: Option<PathBuf>,
    /// Take modules, policies and defaults from this platform checkout, not from the binary
    #[arg(
        long,
        value_name = "DIR",
        global = true,
        help_heading = "Global options"
    )]
    pub platform: Option<PathBuf>,
    /// Keep work folders in DIR, and use neither .env nor a platform checkout beside the repository
    #[arg(
        long,
        value_name = "DIR",
        global = true,
        help_heading = "Global options"
    )]
    pub isolated: Option<PathBuf>,
    /// How to print the result; markdown is the pull request comment
    #[arg(
        long,
        value_enum,
        default_value = "text",
        global = true,
        help_heading = "Global options"
    )]
    pub format: Format,
    /// Log each engine command and GitHub request
    #[arg(short, long, global = true, help_heading = "Global options")]
    pub verbose: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
    /// For code scanning; the commands that report on a plan have it
    Sarif,
    /// For `graph`, where it is the default
    Mermaid,
    /// For `graph`
    Dot,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start an infrastructure repository: settings, a workflow and a first stack
    Init(Starting),
    /// Check the tools, credentials, state storage and GitHub set-up, and say what is missing
    Doctor,
    /// Record the tools' checksums, and move to another platform ref
    Pin {
        /// The ref to write in config.yaml and in the workflows; with none, only checksums are recorded
        #[arg(value_name = "REF")]
        reference: Option<String>,
    },
    /// Run every check that needs no cloud
    Validate(Selection),
    /// List stacks, or those that a change affects
    List {
        #[command(flatten)]
        selection: Selection,
        /// Only stacks that differ from the merge base of REF and HEAD, each with its reason
        #[arg(long, value_name = "REF")]
        changed_since: Option<String>,
    },
    /// Print the root module that the engine is given
    Render(One),
    /// Draw the order of stacks, or of one stack's entries
    Graph {
        #[command(flatten)]
        selection: Selection,
        /// Draw stacks even if only one is selected
        #[arg(long)]
        stacks: bool,
    },
    /// Show what would change, and run the gates
    Plan {
        #[command(flatten)]
        planning: Planning,
        /// Plan to destroy everything instead
        #[arg(long)]
        destroy: bool,
        /// Also judge by the gates at the merge base of REF and HEAD, as a pull request is
        #[arg(long, value_name = "REF")]
        base: Option<String>,
    },
    /// Plan, run the gates, ask, and apply, in dependency order
    Apply(Applying),
    /// Destroy the stacks' resources, in reverse dependency order
    Destroy(Applying),
    /// Plan every stack to find drift, and tell the channels that are configured
    Drift {
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        jobs: Jobs,
        /// Print what would be sent, and send nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Print the stacks' outputs, with sensitive ones hidden
    Output(Selection),
    /// Report on any plan JSON and run the gates, inside a repository or outside one
    Check {
        /// The output of `tofu show -json PLANFILE`; `-` reads standard input
        #[arg(value_name = "PLAN.json")]
        plan: PathBuf,
        /// Judge it by this stack's settings, not only by config.yaml
        #[arg(long)]
        stack: Option<String>,
        #[command(flatten)]
        policies: PolicyDirs,
    },
    /// Run the engine itself in a stack's prepared root; its output is not redacted
    #[command(after_help = "Example: yiac run aws/dev/network -- state list")]
    Run {
        #[command(flatten)]
        stack: One,
        #[command(flatten)]
        emergency: Emergency,
        /// The engine's command and arguments
        #[arg(last = true, required = true)]
        args: Vec<String>,
    },
    /// Release the state lock of a run that died
    Unlock {
        #[command(flatten)]
        stack: One,
        /// Refuse a younger lock, since its run may be alive
        #[arg(long, value_name = "AGE", default_value = "1h")]
        older_than: jiff::SignedDuration,
    },
    /// Copy a stack's state to the backend or key that its settings now name
    Migrate {
        #[command(flatten)]
        stack: One,
        /// A commit whose settings name the old place [default: where this checkout last saw it, or HEAD]
        #[arg(long, value_name = "REF")]
        from: Option<String>,
        #[command(flatten)]
        emergency: Emergency,
    },
    /// Show what differs between two environments, and fail if something may not
    Diff {
        #[arg(value_name = "ENVIRONMENT", num_args = 2, required = true)]
        environments: Vec<String>,
    },
    /// List the modules, show one, or check them
    Modules {
        #[command(subcommand)]
        action: Option<ModulesAction>,
    },
    /// Write JSON Schema for editors into .schemas/, with every module's inputs
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print a hash of each part of every stack, for `compat` to compare
    Inspect,
    #[command(flatten)]
    Fleet(crate::fleet::Command),
    /// The steps of the reusable workflow
    #[command(hide = true)]
    Ci { step: CiCommand },
}

#[derive(Subcommand)]
pub enum ModulesAction {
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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum CiCommand {
    Discover,
    Plan,
    Review,
    Apply,
    Report,
    Record,
    Notify,
    Check,
}

#[derive(Args)]
pub struct Starting {
    /// Also write a stack that makes this cloud's state storage and identities [default: no cloud]
    #[arg(long, value_parser = ["aws", "azure", "gcp", "github"])]
    pub cloud: Option<String>,
    /// For `--cloud github`, the cloud that keeps the state [default: aws]
    #[arg(long, value_name = "CLOUD", value_parser = ["aws", "azure", "gcp"], requires = "cloud")]
    pub state: Option<String>,
    /// The repository that the identities trust [default: `origin`, if it is on github.com]
    #[arg(long, value_name = "OWNER/NAME", requires = "cloud")]
    pub repository: Option<String>,
    /// Its owner's numeric ID [default: asked of GitHub, if there is a token]
    #[arg(long, value_name = "ID", requires = "cloud")]
    pub owner_id: Option<u64>,
    /// Its numeric ID [default: asked of GitHub, if there is a token]
    #[arg(long, value_name = "ID", requires = "cloud")]
    pub repository_id: Option<u64>,
    /// The AWS account, Azure subscription or Google Cloud project
    #[arg(long, value_name = "ID", visible_aliases = ["subscription", "project"], requires = "cloud")]
    pub account: Option<String>,
    /// The Azure tenant
    #[arg(long, value_name = "ID", requires = "cloud")]
    pub tenant: Option<String>,
    /// [default: eu-west-1, westeurope or europe-west1]
    #[arg(long, requires = "cloud")]
    pub region: Option<String>,
    /// The platform's repository on GitHub [default: with --cloud, y-iac of this repository's owner; else acme/y-iac]
    #[arg(long, value_name = "OWNER/NAME")]
    pub platform_repo: Option<String>,
    /// The platform's tag, branch or commit
    #[arg(long = "ref", value_name = "REF", default_value = concat!("v", env!("CARGO_PKG_VERSION")))]
    pub reference: String,
    /// This repository's default branch [default: GitHub's answer, if it is asked for the IDs; else main]
    #[arg(long)]
    pub branch: Option<String>,
}

#[derive(Args)]
pub struct Selection {
    /// Stack IDs, prefixes such as aws/dev, or globs [default: every stack below this folder]
    #[arg(value_name = "SELECTOR")]
    pub selectors: Vec<String>,
}

#[derive(Args)]
pub struct One {
    /// A stack ID [default: the stack in this folder]
    pub stack: Option<String>,
}

#[derive(Args)]
pub struct PolicyDirs {
    /// Also run the Rego policies in DIR; may be repeated
    #[arg(long = "policy", value_name = "DIR")]
    pub dirs: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Planning {
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub policies: PolicyDirs,
    #[command(flatten)]
    pub jobs: Jobs,
}

#[derive(Args)]
pub struct Jobs {
    /// How many stacks run at once [default: what the cores and memory allow]
    #[arg(short = 'j', long = "jobs", value_name = "N")]
    pub count: Option<usize>,
}

#[derive(Args)]
pub struct Applying {
    #[command(flatten)]
    pub planning: Planning,
    /// Do not ask
    #[arg(short, long)]
    pub yes: bool,
    #[command(flatten)]
    pub emergency: Emergency,
}

#[derive(Args)]
pub struct Emergency {
    /// Change production outside the pipeline, for this reason
    #[arg(long, value_name = "REASON")]
    pub break_glass: Option<String>,
}
