//! The pipeline's decisions: what is affected, in which order, what may apply, and what to record.
//!
//! Nothing here reads a file or calls a service, so the simulation plays the very code that ships. Git is asked through
//! [`Commits`]. Each decision is logged at the debug level, for `--verbose`.

mod affected;
mod affected_stack;
mod apply_checks;
mod apply_history;
mod apply_order;
mod apply_turns;
mod approval;
mod audit;
mod baseline;
mod batches;
mod commits;
mod conclusion;
mod credentials;
mod discovery;
mod evidence;
mod freeze;
mod gate_base;
mod hash;
mod killed;
mod labels;
mod let_go;
mod manifest;
mod notes;
mod outlook;
mod reason;
mod record;
mod replan;
mod results;
mod reviews;
mod same_plan;
mod schedule;
mod selector;
#[cfg(test)]
mod simulation;
mod snapshot;
mod standing;
mod ticket;
mod trigger;
mod trust;
mod vanished;
mod waiver_approval;

pub use affected::{are_alike, find_affected};
pub use affected_stack::{AffectedStack, PreviousLocation};
pub use apply_checks::{ApplyChecks, Clearance, Permit, check_checkout};
pub use apply_history::{ApplyHistory, Reach};
pub use apply_order::ApplyOrder;
pub use apply_turns::{ApplyTurns, Turn};
pub use approval::{GithubEnvironment, Guard, Safeguards, check_environment, check_review_rule};
pub use audit::{ApplyEnd, AuditLine, audit, runs_of};
pub use baseline::Baseline;
pub use batches::PlanBatch;
pub use commits::{Commits, HasCode, Revision};
pub use conclusion::{Conclusion, cancelled};
pub use credentials::{SecretTags, secret_tag, unreplaced_secrets};
pub use discovery::{ComparedWith, Discovery, Recorded};
pub use evidence::{ApplyJob, Applying, Evidence, JobRecord};
pub use freeze::{BreakGlass, BrokenFreeze};
pub use gate_base::{gate_base, mark_gate_base};
pub use hash::hash_of;
pub use killed::{killed, unfinished};
pub use labels::labels;
pub use manifest::Manifest;
pub use reason::Reason;
pub use record::{
    Base, Complete, EVIDENCE_TASK, HISTORY_TASK, Record, Started, Stored, Writer, started_records,
};
pub use replan::{Replan, find_batch};
pub use results::{JobKind, JobResult, OwnRecord};
pub use reviews::{Origin, PullReport, Reviewed};
pub use selector::matching;
pub use snapshot::{Snapshot, Summary};
pub use standing::Standing;
pub use ticket::{ApplyBatch, MAX_ROUNDS, Round, open_ticket, read_ticket};
pub use trigger::{MergeTarget, Mode, Purpose, Restriction, Trigger};
pub use trust::{Trust, Witness, could_have_commented};
pub use vanished::{Lead, Vanished};
pub use waiver_approval::{Loosenings, WaiverApproval};
