//! What GitHub knows of a consumer: its last applies, and its open drift.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;
use yiac_ci::Ledger;
use yiac_error::Error;
use yiac_pipeline::{AuditLine, runs_of};
use yiac_types::{EnvironmentId, StackId};

use crate::Fleet;
use crate::github_access::refused;

/// An environment that last applied before these pages of records has no last apply to show.
const MAX_PAGES: usize = 10;

#[derive(Serialize)]
pub struct Activity {
    /// For each environment, the latest apply of any of its present stacks.
    pub last_applies: BTreeMap<EnvironmentId, Option<AuditLine>>,
    /// The address of each open drift issue.
    pub drift: Vec<String>,
}

impl Fleet<'_> {
    pub(super) async fn activity(
        &self,
        repository: &str,
        environments: &BTreeMap<StackId, EnvironmentId>,
    ) -> Result<Activity, Error> {
        let permissions = json!({ "actions": "read", "contents": "read", "deployments": "read", "issues": "read" });
        let github = self.client(repository, permissions).await?;
        let default_branch = github.repository().await.map_err(refused)?.default_branch;
        let mut ledger = Ledger::new(&github, default_branch, "");
        let latest = |ledger: &Ledger| {
            let mut all: BTreeMap<_, _> =
                environments.values().map(|it| (it.clone(), None)).collect();
            for line in ledger.lines() {
                if let Some(environment) = line
                    .apply
                    .stack
                    .as_ref()
                    .and_then(|it| environments.get(it))
                {
                    all.insert(environment.clone(), Some(line));
                }
            }
            all
        };
        for _ in 0..MAX_PAGES {
            if !ledger.read_page().await? || latest(&ledger).values().all(Option::is_some) {
                break;
            }
        }
        let runs = runs_of(latest(&ledger).values().flatten());
        ledger.ask(runs).await?;
        let drift = github.open_drift().await.map_err(refused)?;
        Ok(Activity {
            last_applies: latest(&ledger),
            drift: drift.into_iter().map(|(url, _)| url).collect(),
        })
    }
}
