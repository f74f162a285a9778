//! The workflow's jobs. Each gathers facts, asks `yiac-pipeline`, and leaves files for the next job.

mod accept;
mod apply;
mod apply_history;
mod check;
mod comment;
mod compared;
mod context;
mod discover;
mod inquiry;
mod labels;
mod ledger;
mod outputs;
mod plan;
mod records;
mod replace;
mod report;
mod review;
mod safeguards;
mod scope;
mod waiver_approval;

pub use accept::{accept, propose};
pub use apply::apply;
pub use check::{CheckInputs, publish_check};
pub use context::Job;
pub use discover::discover;
pub use ledger::Ledger;
pub use plan::{PlanJob, plan};
pub use report::{notify, record, report};
pub use review::review;
pub use yiac_pipeline::{ApplyEnd, AuditLine};
