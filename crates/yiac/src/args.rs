//! The arguments that several commands share.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

const GLOBAL: &str = "Global options";

#[derive(Args)]
pub struct GlobalOptions {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true, help_heading = GLOBAL)]
    pub dir: Option<PathBuf>,
    /// Take modules, policies and defaults from this platform checkout, not from the binary
    #[arg(long, value_name = "DIR", global = true, help_heading = GLOBAL)]
    pub platform: Option<PathBuf>,
    /// Keep work folders in DIR, and use neither .env nor a platform checkout beside the repository
    #[arg(long, value_name = "DIR", global = true, help_heading = GLOBAL)]
    pub isolated: Option<PathBuf>,
    /// How to print the result; markdown is the pull request comment
    #[arg(long, value_enum, default_value = "text", global = true, help_heading = GLOBAL)]
    pub format: Format,
    /// Log each engine and git command, GitHub request and decision
    #[arg(short, long, global = true, help_heading = GLOBAL)]
    pub verbose: bool,
    /// Write the engine's and providers' debug log, secrets included, to a private FILE; refused in CI
    #[arg(long, value_name = "FILE", global = true, help_heading = GLOBAL)]
    pub engine_log: Option<PathBuf>,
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
    /// For `evidence`: one JSON object on each line
    Jsonl,
    /// For `evidence`
    Csv,
}

#[derive(Args)]
pub struct Selection {
    /// Stack IDs, prefixes such as aws/dev, or globs [default: every stack below this folder]
    #[arg(value_name = "SELECTOR")]
    pub selectors: Vec<String>,
}

#[derive(Args)]
pub struct OneStack {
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
    /// What to read from the cloud; changed sees no drift in the rest [default: the stack's `refresh` setting]
    #[arg(long, value_enum)]
    pub refresh: Option<Refresh>,
}

#[derive(Args)]
pub struct Focusing {
    /// Replace [STACK:]ENTRY, though its code has not changed; may be repeated
    #[arg(long, value_name = "ENTRY")]
    replace: Vec<String>,
    /// Plan only [STACK:]ENTRY and what it depends on; may be repeated
    #[arg(long, value_name = "ENTRY")]
    entry: Vec<String>,
}

impl Focusing {
    pub fn asked(&self) -> yiac_plan::Focus {
        yiac_plan::Focus {
            replace: self.replace.iter().cloned().collect(),
            only: self.entry.iter().cloned().collect(),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Refresh {
    All,
    Changed,
}

impl From<Refresh> for yiac_config::Refresh {
    fn from(refresh: Refresh) -> Self {
        match refresh {
            Refresh::All => Self::All,
            Refresh::Changed => Self::Changed,
        }
    }
}

#[derive(Args)]
pub struct Jobs {
    /// How many stacks run at once [default: what the cores and memory allow]
    #[arg(short = 'j', long = "jobs", value_name = "N")]
    pub count: Option<usize>,
}

#[derive(Args)]
pub struct Emergency {
    /// Change production, or a frozen stack, outside the pipeline, for this reason
    #[arg(long, value_name = "REASON")]
    pub break_glass: Option<String>,
}

#[derive(Args)]
pub struct InventoryFile {
    /// The list of consumers
    #[arg(
        long = "inventory",
        value_name = "FILE",
        default_value = "inventory.yaml"
    )]
    pub file: PathBuf,
}

impl OneStack {
    pub fn selector(&self) -> &[String] {
        self.stack.as_slice()
    }
}
