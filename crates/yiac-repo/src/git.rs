//! The `git` program.

use std::path::Path;
use std::process::{Command, Stdio};

use base64::prelude::*;
use yiac_error::Error;
use yiac_host::Host;
use yiac_plan::Safe;
use yiac_types::CommitId;

pub struct Git<'a> {
    pub root: &'a Path,
    pub host: &'a Host,
}

impl Git<'_> {
    pub(super) fn command(&self, args: &[&str]) -> Command {
        // The token travels in the environment, so the arguments never hold it.
        tracing::debug!("running git {}", Safe::from_input(args.join(" ")));
        let mut command = Command::new("git");
        command
            .args(args)
            .current_dir(self.root)
            .env("GIT_TERMINAL_PROMPT", "0")
            .stdin(Stdio::null());
        // The workflow's checkout keeps no credentials.
        if let (Some(token), Some(server)) = (
            self.host.var("YIAC_GITHUB_TOKEN"),
            self.host.var("GITHUB_SERVER_URL"),
        ) {
            let header = format!(
                "AUTHORIZATION: basic {}",
                BASE64_STANDARD.encode(format!("x-access-token:{token}"))
            );
            command
                .env("GIT_CONFIG_COUNT", "1")
                .env("GIT_CONFIG_KEY_0", format!("http.{server}/.extraheader"))
                .env("GIT_CONFIG_VALUE_0", header);
        }
        command
    }

    pub fn run(&self, args: &[&str]) -> Result<String, Error> {
        self.answer(args, None).map(Option::unwrap_or_default)
    }

    /// What git printed, or `None` if it exited with the code that means `no`. Any other failure is an error.
    fn answer(&self, args: &[&str], no: Option<i32>) -> Result<Option<String>, Error> {
        let output = self
            .command(args)
            .output()
            .map_err(|error| Error::failed(format!("cannot run git: {error}"), "Install git."))?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        match output.status.code() {
            Some(0) => Ok(Some(
                String::from_utf8_lossy(&output.stdout)
                    .trim_end()
                    .to_owned(),
            )),
            // Git also exits with 1 when it cannot read a commit on the way, and then says so.
            Some(code) if Some(code) == no && !complaint.contains("error:") => Ok(None),
            _ => Err(Error::Git {
                command: args[0].to_owned(),
                complaint: complaint.trim().to_owned(),
            }),
        }
    }

    fn find_commit(&self, reference: &str) -> Result<Option<CommitId>, Error> {
        let commit = format!("{reference}^{{commit}}");
        self.answer(
            &[
                "rev-parse",
                "--verify",
                "--quiet",
                "--end-of-options",
                &commit,
            ],
            Some(1),
        )
        .map(|found| found.map(CommitId::new))
    }

    pub fn commit(&self, reference: &str) -> Option<CommitId> {
        self.find_commit(reference).ok().flatten()
    }

    /// `owner/name` on GitHub.
    pub fn repository(&self) -> Option<String> {
        let from_remote = || {
            let url = self.run(&["remote", "get-url", "origin"]).ok()?;
            let mut parts = url
                .trim_end_matches('/')
                .trim_end_matches(".git")
                .rsplit(['/', ':']);
            parts
                .next()
                .zip(parts.next())
                .map(|(name, owner)| format!("{owner}/{name}"))
        };
        self.host
            .var("GITHUB_REPOSITORY")
            .map(str::to_owned)
            .or_else(from_remote)
    }

    /// `owner/name` of `origin`, if that is on github.com. Anywhere else, the same name may be a stranger's on GitHub.
    pub fn on_github(&self) -> Option<String> {
        let url = self.run(&["remote", "get-url", "origin"]).ok()?;
        let (server, path) = url
            .split_once("://")
            .map_or(url.split_once(':'), |(_, rest)| rest.split_once('/'))?;
        let host = server
            .rsplit('@')
            .next()?
            .split(':')
            .next()?
            .to_ascii_lowercase();
        ["github.com", "ssh.github.com"]
            .contains(&&*host)
            .then(|| path.trim_matches('/').trim_end_matches(".git").into())
    }

    pub fn is_shallow(&self) -> bool {
        self.run(&["rev-parse", "--is-shallow-repository"])
            .is_ok_and(|answer| answer == "true")
    }

    /// Fetches a ref or a commit, and gives the commit. A shallow clone stays shallow.
    pub fn fetch(&self, what: &str) -> Result<CommitId, Error> {
        let depth = if self.is_shallow() {
            "--depth=1"
        } else {
            "--quiet"
        };
        self.run(&[
            "fetch",
            "--no-tags",
            depth,
            "--end-of-options",
            "origin",
            what,
        ])?;
        self.run(&["rev-parse", "FETCH_HEAD"]).map(CommitId::new)
    }

    /// Fetches a branch of `origin`, and gives its tip.
    pub fn fetch_branch(&self, branch: &str) -> Result<CommitId, Error> {
        self.fetch(&format!("refs/heads/{branch}"))
    }

    pub fn origin_has(&self, branch: &str) -> Result<bool, Error> {
        let found = self.run(&["ls-remote", "origin", &format!("refs/heads/{branch}")])?;
        Ok(!found.is_empty())
    }

    /// Commits the edits to tracked files, and pushes that as a new branch of `origin`.
    pub fn push_edits(&self, title: &str, branch: &str) -> Result<(), Error> {
        self.run(&["config", "user.name", "yiac"])?;
        self.run(&["config", "user.email", "yiac@users.noreply.github.com"])?;
        self.run(&[
            "commit",
            "--all",
            "--no-verify",
            "--no-gpg-sign",
            "--message",
            title,
        ])?;
        let target = format!("HEAD:refs/heads/{branch}");
        self.run(&["push", "--no-verify", "origin", &target])
            .map(drop)
    }

    pub fn deepen(&self) -> Result<(), Error> {
        if self.is_shallow() {
            self.run(&[
                "fetch",
                "--no-tags",
                "--unshallow",
                "origin",
                "+refs/heads/*:refs/remotes/origin/*",
                &self.run(&["rev-parse", "HEAD"])?,
            ])
            .or_else(|_| self.run(&["fetch", "--no-tags", "--unshallow", "origin"]))?;
        }
        Ok(())
    }

    /// `None` if the two share no history.
    pub fn merge_base(&self, commit: &str) -> Result<Option<CommitId>, Error> {
        let find = || {
            self.answer(&["merge-base", "--end-of-options", commit, "HEAD"], Some(1))
                .map(|found| found.map(CommitId::new))
        };
        match find()? {
            None => self.deepen().and_then(|()| find()),
            found => Ok(found),
        }
    }

    /// A commit that this clone lacks is no ancestor.
    pub fn is_ancestor(&self, older: &str, newer: &str) -> Result<bool, Error> {
        let question = [
            "merge-base",
            "--is-ancestor",
            "--end-of-options",
            older,
            newer,
        ];
        Ok(self.find_commit(older)?.is_some() && self.answer(&question, Some(1))?.is_some())
    }
}
