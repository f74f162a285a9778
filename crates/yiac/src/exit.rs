//! Exit codes, which scripts depend on.

use yiac_error::Error;
use yiac_plan::{Report, Stage, Status};

pub const DONE: u8 = 0;
/// The engine or a service failed.
pub const FAILED: u8 = 1;
pub const BAD_INPUT: u8 = 2;
/// By a gate or an approval.
pub const BLOCKED: u8 = 3;
pub const DRIFT: u8 = 4;

pub fn of_error(error: &Error) -> u8 {
    match error {
        Error::Input(_) | Error::Usage(_) => BAD_INPUT,
        Error::Blocked(_) => BLOCKED,
        Error::Failed(_) | Error::File { .. } | Error::Git { .. } | Error::GitHub(_) => FAILED,
    }
}

pub fn of_report(report: &Report) -> u8 {
    match report.worst() {
        Status::Failed => FAILED,
        Status::Blocked if report.stage == Stage::Drift => FAILED,
        Status::Changes | Status::Waiting if report.stage == Stage::Drift => DRIFT,
        Status::Blocked => BLOCKED,
        // A plan may wait, but an apply that leaves a stack waiting has not done what was asked.
        Status::Waiting if report.stage == Stage::Apply => BLOCKED,
        _ => DONE,
    }
}
