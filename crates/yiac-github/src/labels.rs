//! Our labels on a pull request.

use http::Method;
use serde_json::{Value, json};

use crate::client::encode;
use crate::{Client, Error};

impl Client {
    /// Makes each of `labels` present or absent, unless the pull request has moved on from `head`.
    pub async fn set_labels(
        &self,
        pull: u64,
        head: &str,
        labels: &[(&str, bool)],
    ) -> Result<(), Error> {
        let found: Value = self.get(&format!("/pulls/{pull}")).await?;
        if found["head"]["sha"] != head {
            return Ok(());
        }
        let present = || {
            found["labels"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|label| label["name"].as_str())
        };
        let has = |name: &str| present().any(|it| it.eq_ignore_ascii_case(name));
        let to_make = |state| {
            labels
                .iter()
                .filter(move |it| it.1 == state && has(it.0) != state)
                .map(|it| it.0)
        };
        // Adding and removing, since setting the whole list could undo what someone else just did.
        let (route, missing) = (
            format!("{}/issues/{pull}/labels", self.repo),
            Vec::from_iter(to_make(true)),
        );
        if !missing.is_empty() {
            self.send(Method::POST, &route, Some(&json!({ "labels": missing })))
                .await?;
        }
        for name in to_make(false) {
            match self
                .send(Method::DELETE, &format!("{route}/{}", encode(name)), None)
                .await
            {
                Err(error) if error.status() != Some(404) => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }
}
