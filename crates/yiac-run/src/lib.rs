//! Joins the other crates: plans and applies stacks, on a laptop and in the pipeline.

pub mod ci;
mod decide;
pub mod drift;
mod error;
pub mod fleet;
mod host;
pub mod local;
mod ownership;
mod parallel;
mod repo;
mod session;
pub mod setup;

pub use error::Error;
pub use host::Host;
pub use repo::Consumer;
pub use session::Progress;
pub use yiac_engine::{catch_interrupts, interrupted};
