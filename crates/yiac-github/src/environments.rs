//! How a GitHub environment is protected, and who approved it.

use serde::Deserialize;
use serde_json::Value;

use crate::client::encode;
use crate::{Account, Client, Error};

#[derive(Debug, Clone, Default)]
pub struct Protection {
    pub reviewers: usize,
    /// The branches, and `tag:` patterns, that may deploy. `None` unless the environment names them: "protected
    /// branches only" admits every branch when rulesets alone protect them, and a job's token cannot tell.
    pub admits: Option<Vec<String>>,
    /// These two are `None` where GitHub does not say.
    pub allows_self_review: Option<bool>,
    pub allows_admin_bypass: Option<bool>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
    #[serde(rename = "type")]
    kind: Option<String>,
}

#[derive(Deserialize)]
struct Review {
    state: String,
    user: Account,
    environments: Vec<Named>,
}

impl Client {
    /// `None` if there is no such environment.
    pub async fn protection(&self, environment: &str) -> Result<Option<Protection>, Error> {
        let path = format!("/environments/{}", encode(environment));
        let found: Value = match self.get(&path).await {
            Err(error) if error.status() == Some(404) => return Ok(None),
            found => found?,
        };
        let rules = found["protection_rules"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|rule| rule["type"] == "required_reviewers");
        let allows_self_review = rules
            .clone()
            .find_map(|rule| rule["prevent_self_review"].as_bool())
            .map(|on| !on);
        let reviewers = rules
            .filter_map(|rule| rule["reviewers"].as_array())
            .map(Vec::len)
            .sum();
        let policy = &found["deployment_branch_policy"];
        let admitted: Option<Vec<Named>> = if policy["custom_branch_policies"] == true {
            Some(
                self.list(
                    &format!("{path}/deployment-branch-policies"),
                    Some("branch_policies"),
                )
                .await?,
            )
        } else {
            None
        };
        let spelt = |it: Named| {
            if it.kind.as_deref() == Some("tag") {
                format!("tag:{}", it.name)
            } else {
                it.name
            }
        };
        let admits = admitted.map(|all| all.into_iter().map(spelt).collect());
        Ok(Some(Protection {
            reviewers,
            admits,
            allows_self_review,
            allows_admin_bypass: found["can_admins_bypass"].as_bool(),
        }))
    }

    /// One login for each approval of `environment` in any attempt of the run.
    pub async fn approvers(&self, run: u64, environment: &str) -> Result<Vec<String>, Error> {
        let reviews: Vec<Review> = self.get(&format!("/actions/runs/{run}/approvals")).await?;
        let is_ours = |review: &Review| {
            review
                .environments
                .iter()
                .any(|it| it.name.to_lowercase() == environment.to_lowercase())
        };
        Ok(reviews
            .into_iter()
            .filter(|it| it.state == "approved" && is_ours(it))
            .map(|it| it.user.login)
            .collect())
    }
}
