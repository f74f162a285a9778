//! What was pushed to a branch, and what its rules demand.

use http::Method;
use serde::Deserialize;
use serde_json::Value;
use yiac_types::CommitId;

use crate::client::{encode, parse};
use crate::pages::next_page;
use crate::{Client, Error};

/// One move of a branch: a push, or the merge of a whole pull request.
#[derive(Deserialize)]
pub struct Push {
    pub before: CommitId,
    pub after: CommitId,
}

/// Where a list of pushes goes on.
pub struct Cursor(String);

impl Client {
    /// A page of the branch's moves, newest first, and the cursor of the next page if there is one.
    pub async fn pushes(
        &self,
        branch: &str,
        from: Option<&Cursor>,
    ) -> Result<(Vec<Push>, Option<Cursor>), Error> {
        let after = from
            .map(|cursor| format!("&after={}", cursor.0))
            .unwrap_or_default();
        let route = format!(
            "{}/activity?ref={}&per_page=100{after}",
            self.repo,
            encode(&format!("refs/heads/{branch}"))
        );
        let (headers, bytes) = self.send(Method::GET, &route, None).await?;
        let cursor = next_page(&headers).and_then(|url| {
            url.split(['?', '&'])
                .find_map(|it| it.strip_prefix("after="))
        });
        Ok((
            parse(&bytes)?,
            cursor.map(|cursor| Cursor(cursor.to_owned())),
        ))
    }

    /// Whether a ruleset demands an approving review before a merge. Only an administrator can read the older branch
    /// protection rules, so they do not count.
    pub async fn requires_review(&self, branch: &str) -> Result<bool, Error> {
        let rules: Vec<Value> = self
            .list(&format!("/rules/branches/{}", encode(branch)), None)
            .await?;
        let mut on_pulls = rules.iter().filter(|rule| rule["type"] == "pull_request");
        Ok(on_pulls
            .any(|rule| rule["parameters"]["required_approving_review_count"].as_u64() > Some(0)))
    }
}
