//! The pull requests that move consumers to a release.

use http::Method;
use serde::Deserialize;
use serde_json::json;

use crate::client::{encode, parse};
use crate::{Client, Error};

/// A pull request.
#[derive(Deserialize)]
pub struct Proposal {
    pub html_url: String,
    pub state: String,
}

impl Client {
    /// The newest pull request from one of the repository's own branches, whatever became of it.
    pub async fn proposal(&self, branch: &str) -> Result<Option<Proposal>, Error> {
        let head = encode(&format!(
            "{}:{branch}",
            self.repo.split('/').nth(2).unwrap_or_default()
        ));
        Ok(self
            .page(&format!("/pulls?state=all&head={head}"), None, 1)
            .await?
            .0
            .into_iter()
            .next())
    }

    pub async fn propose(
        &self,
        branch: &str,
        base: &str,
        title: &str,
        body: &str,
    ) -> Result<Proposal, Error> {
        let pull = json!({ "head": branch, "base": base, "title": title, "body": body });
        match self
            .send(Method::POST, &format!("{}/pulls", self.repo), Some(&pull))
            .await
        {
            // GitHub refuses a second one, which a retry asks for if only the first answer was lost.
            Err(error) if error.status() == Some(422) => self.proposal(branch).await?.ok_or(error),
            answer => parse(&answer?.1),
        }
    }
}
