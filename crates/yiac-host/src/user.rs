//! GitHub as the person at the keyboard sees it.

use std::process::{Command, Stdio};

use yiac_error::Error;
use yiac_github::{Client, Repository};

use crate::Host;

fn token(host: &Host) -> Option<String> {
    let from_cli = || {
        let mut gh = Command::new("gh");
        let output = gh
            .args(["auth", "token", "--hostname", "github.com"])
            .stdin(Stdio::null())
            .output()
            .ok()?;
        output
            .status
            .success()
            .then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    host.var("GITHUB_TOKEN")
        .or(host.var("GH_TOKEN"))
        .map(str::to_owned)
        .or_else(from_cli)
}

/// A client for `owner/name`, once it has read that repository.
pub async fn repository(host: &Host, name: &str) -> Result<(Client, Repository), Error> {
    let help = "Set GITHUB_TOKEN or GH_TOKEN, or run `gh auth login`, as someone who can read the repository.";
    let token = token(host).ok_or_else(|| Error::usage("there is no GitHub token", help))?;
    let client = Client::new(host.github_api(), name, token.into())?;
    let repository = client
        .repository()
        .await
        .map_err(|error| Error::failed(error, help))?;
    Ok((client, repository))
}
