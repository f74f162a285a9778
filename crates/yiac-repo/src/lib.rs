//! A consumer's repository: its checkout, its commits and its stacks.

pub mod baseline;
mod commit;
mod consumer;
mod git;
pub mod platform_ref;
mod policies;
mod select;
pub mod store;
pub mod tools;

pub use commit::unpack;
pub use consumer::Consumer;
pub use git::Git;
