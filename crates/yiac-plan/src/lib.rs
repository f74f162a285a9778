//! Turns plan JSON into redacted changes, a digest and a report. Starts no process and opens no connection.

mod additions;
mod change;
mod diagram;
mod diff;
mod digest;
mod drift;
mod finding;
mod foresight;
mod lines;
mod markdown;
mod objects;
mod plan;
mod read;
mod redact;
mod remote_state;
mod report;
mod safe;
mod sarif;
mod warning;

pub use additions::{Addition, Attachments, Found};
pub use change::{Action, Attribute, Change, Counts, Place, Sensitivity, Shown};
pub use diagram::Diagram;
pub use digest::{Difference, differences, digest, volatile_item};
pub use drift::Drift;
pub use finding::{Cost, Finding, IdleWaiver};
pub use lines::Line;
pub use markdown::{COMMENT_LIMIT, SUMMARY_LIMIT, escape, markdown, run_of, topic_of};
pub use objects::{Object, Objects, refuse_contested};
pub use plan::{Plan, PlanError, outputs};
pub use read::{Borrowed, Read};
pub use redact::{Redactor, Secrets, state_attribute};
pub use remote_state::RemoteState;
pub use report::{Problem, Report, Run, StackReport, Stage, Status, plural};
pub use safe::{Safe, printable};
pub use sarif::sarif;
pub use warning::{Warning, some_of};
