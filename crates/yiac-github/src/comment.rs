//! Our comments on a pull request: one for each topic.

use http::Method;
use serde::Deserialize;
use serde_json::json;
use yiac_plan::{run_of, topic_of};

use crate::retry::{self, NotCreated};
use crate::{Account, Client, Error};

/// How the topics of single plans start. Unlike the pipeline's own, two steps of a run may claim one of these.
pub const PLAN_TOPIC: &str = "-plan-";

#[derive(Deserialize)]
struct Comment {
    id: u64,
    body: Option<String>,
    user: Option<Account>,
}

/// What to do when the pull request has no comment of ours on the topic.
#[derive(Clone, Copy, PartialEq)]
pub enum IfMissing {
    Create,
    Skip,
}

#[derive(PartialEq)]
pub enum Posted {
    /// The comment now says this.
    Current,
    /// A newer run wrote it, or there is none to edit.
    Skipped,
    /// Another step of this very attempt wrote something else under the same topic.
    Taken,
}

impl Client {
    /// Creates our comment or edits it, unless a newer run wrote it.
    ///
    /// Anyone with write access can edit the comment, so `is_genuine` judges the newer run and attempt that it names.
    pub async fn upsert_comment(
        &self,
        pull: u64,
        body: &str,
        if_missing: IfMissing,
        is_genuine: impl AsyncFn(u64, u64) -> Result<bool, Error>,
    ) -> Result<Posted, Error> {
        let (path, content) = (format!("/issues/{pull}/comments"), json!({ "body": body }));
        let topic = topic_of(body);
        let attempt = || async {
            let comments: Vec<Comment> = self.list(&path, None).await?;
            let mut ours = comments.iter().filter(|it| {
                it.user
                    .as_ref()
                    .is_some_and(|user| user.login == self.login)
            });
            let found = ours.find_map(|it| {
                Some((
                    it.id,
                    it.body.as_deref().filter(|old| topic_of(old) == topic)?,
                ))
            });
            if let Some((run, attempt)) = found
                .and_then(|(_, old)| run_of(old))
                .filter(|it| Some(*it) > run_of(body))
                && is_genuine(run, attempt).await?
            {
                return Ok(Posted::Skipped);
            }
            match found {
                Some((_, old)) if old == body => Ok(Posted::Current),
                Some((_, old))
                    if run_of(old) == run_of(body)
                        && topic.is_some_and(|it| it.starts_with(PLAN_TOPIC)) =>
                {
                    Ok(Posted::Taken)
                }
                Some((id, _)) => {
                    let route = format!("{}/issues/comments/{id}", self.repo);
                    self.send(Method::PATCH, &route, Some(&content)).await?;
                    Ok(Posted::Current)
                }
                None if if_missing == IfMissing::Skip => Ok(Posted::Skipped),
                None => {
                    let route = format!("{}{path}", self.repo);
                    let sent = self.send_once(Method::POST, &route, Some(&content)).await;
                    sent.map(|_| Posted::Current).map_err(NotCreated::Post)
                }
            }
        };
        retry::create(attempt).await
    }
}
