//! The commands that people run themselves. Each is a method of `Request`, in a file of its name.

mod accept;
mod apply;
mod base;
mod check;
mod compare;
mod drift;
mod expand;
mod migrate;
mod output;
mod picture;
mod plan;
mod policies;
mod request;
mod run;
mod unlock;
mod validate;

pub use base::Base;
pub use compare::{changed_since, differences};
pub use request::Request;
pub use validate::check_unused_blueprints;
pub use yiac_exec::PlanMode;
pub use yiac_gates::{RegoTest, TestOutcome};
