//! `yiac init`.

use clap::Args;
use serde_json::json;
use yiac_error::Error;
use yiac_plan::printable;
use yiac_setup::editor::{self, OldSchemas};
use yiac_setup::scaffold::{self, Note, Started};

use crate::app::App;
use crate::args::Format;
use crate::exit;
use crate::view::output::{print, print_json, say};

#[derive(Args)]
pub struct Init {
    /// Also write a stack that makes this cloud's state storage and identities [default: no cloud]
    #[arg(long, value_parser = ["aws", "azure", "gcp", "github"])]
    cloud: Option<String>,
    /// For `--cloud github`, the cloud that keeps the state [default: aws]
    #[arg(long, value_name = "CLOUD", value_parser = ["aws", "azure", "gcp"], requires = "cloud")]
    state: Option<String>,
    /// The repository that the identities trust [default: `origin`, if it is on github.com]
    #[arg(long, value_name = "OWNER/NAME", requires = "cloud")]
    repository: Option<String>,
    /// Its owner's numeric ID [default: asked of GitHub, if there is a token]
    #[arg(long, value_name = "ID", requires = "cloud")]
    owner_id: Option<u64>,
    /// Its numeric ID [default: asked of GitHub, if there is a token]
    #[arg(long, value_name = "ID", requires = "cloud")]
    repository_id: Option<u64>,
    /// The AWS account, Azure subscription or Google Cloud project
    #[arg(long, value_name = "ID", visible_aliases = ["subscription", "project"], requires = "cloud")]
    account: Option<String>,
    /// The Azure tenant
    #[arg(long, value_name = "ID", requires = "cloud")]
    tenant: Option<String>,
    /// [default: eu-west-1, westeurope or europe-west1]
    #[arg(long, requires = "cloud")]
    region: Option<String>,
    /// The platform's repository on GitHub [default: with --cloud, y-iac of this repository's owner; else acme/y-iac]
    #[arg(long, value_name = "OWNER/NAME")]
    platform_repo: Option<String>,
    /// The platform's tag, branch or commit
    #[arg(long = "ref", value_name = "REF", default_value = concat!("v", env!("CARGO_PKG_VERSION")))]
    reference: String,
    /// This repository's default branch [default: GitHub's answer, if it is asked for the IDs; else the clone's; else main]
    #[arg(long)]
    branch: Option<String>,
}

impl Init {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let new = scaffold::NewConsumer {
            platform: self.platform_repo.as_deref(),
            reference: &self.reference,
            branch: self.branch.as_deref(),
            cloud: self.cloud.as_deref(),
            state: self.state.as_deref(),
            repository: self.repository.as_deref(),
            owner_id: self.owner_id,
            repository_id: self.repository_id,
            account: self.account.as_deref(),
            tenant: self.tenant.as_deref(),
            region: self.region.as_deref(),
        };
        let mut started = scaffold::init(&app.cwd, &*app.platform()?, &app.host, &new).await?;
        let written = editor::write(app.consumer()?, &app.host, OldSchemas::Keep)?;
        started.files.extend(written.files);
        started
            .next
            .extend(written.notes.iter().map(|note| printable(note)));
        show(&started, app.format());
        Ok(exit::DONE)
    }
}

fn show_notes(heading: &str, notes: &[Note]) {
    if !notes.is_empty() {
        say(&format!("\n{heading}:"));
    }
    for Note { text, paths } in notes {
        say(&printable(&format!("  {text}:")));
        (paths.iter()).for_each(|path| say(&printable(&format!("    {path}"))));
    }
}

fn show(started: &Started, format: Format) {
    let Started {
        files,
        fill_in,
        notes,
        next,
    } = started;
    if format == Format::Json {
        return print_json(
            &json!({ "files": files, "fill_in": fill_in, "guesses": notes.guesses, "skipped": notes.skipped, "warnings": notes.warnings, "next": next }),
        );
    }
    files
        .iter()
        .for_each(|file| print(&format!("wrote {file}\n")));
    show_notes("Guesses", &notes.guesses);
    show_notes("Skipped", &notes.skipped);
    show_notes("Warnings", &notes.warnings);
    if !fill_in.is_empty() {
        say("\nFill in:");
        fill_in
            .iter()
            .for_each(|placeholder| say(&format!("  {placeholder}")));
    }
    say("\nNext:");
    next.iter()
        .zip(1..)
        .for_each(|(step, number): (_, usize)| say(&format!("  {number}. {step}")));
}
