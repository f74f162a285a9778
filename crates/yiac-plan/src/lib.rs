//! Turns plan JSON into redacted changes, a digest and a report. Starts no process and opens no connection.

mod additions;
mod change;
mod classify;
mod diagram;
mod diff;
mod drift;
mod finding;
mod heuristics;
mod lines;
mod markdown;
mod objects;
mod plan;
mod redact;
mod report;
mod sarif;
mod warning;

pub use additions::{Addition, Attachments, Found};
pub use change::{Action, Attribute, Change, Counts, Place, Shown, difference, digest};
pub use diagram::Diagram;
pub use drift::Drift;
pub use finding::{Cost, Finding, IdleWaiver};
pub use lines::Line;
pub use markdown::{COMMENT_LIMIT, SUMMARY_LIMIT, escape, markdown, run_of, topic_of};
pub use objects::{Object, Objects, refuse_contested};
pub use plan::{Plan, PlanError, outputs};
pub use redact::{Redactor, Safe, Secrets, printable};
pub use report::{Problem, Read, Report, Run, StackReport, Stage, Status, plural};
pub use sarif::sarif;
pub use warning::{Warning, some_of};
