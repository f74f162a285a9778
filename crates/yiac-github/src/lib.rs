//! The GitHub Actions runtime, and the few REST endpoints that the pipeline calls.

pub mod actions;
mod apps;
mod branches;
mod called_runs;
mod client;
mod comment;
mod deployments;
mod environments;
mod error;
mod event;
mod issues;
mod labels;
mod pages;
mod proposals;
mod pulls;
mod releases;
mod repository;
mod retry;
mod runs;

pub use apps::{organisation_token, repository_token};
pub use branches::{Cursor, Push};
pub use called_runs::CalledRun;
pub use client::Client;
pub use comment::{IfMissing, PLAN_TOPIC, Posted};
pub use deployments::Deployment;
pub use environments::Protection;
pub use error::Error;
pub use event::{Event, Payload};
pub use issues::Issue;
pub use proposals::Proposal;
pub use pulls::{Pull, PullApproval};
pub use releases::Release;
pub use repository::{Owner, Repository};
pub use runs::{Artifact, WorkflowRun};

/// A user or a bot.
#[derive(Debug, Clone, Default, serde::Deserialize)]
struct Account {
    login: String,
}
