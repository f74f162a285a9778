//! A consumer's repository: its checkout, its commits and its stacks.

mod commit;
mod consumer;
mod git;
pub(crate) mod history;
mod select;

pub(crate) use commit::unpack;
pub use consumer::Consumer;
pub(crate) use git::Git;
