//! A consumer's repository: its checkout, its commits and its stacks.

pub mod baseline;
mod callers;
mod changes;
mod checkout;
mod commit;
mod consumer;
mod edited;
mod git;
mod home;
mod neighbours;
pub mod platform_ref;
mod policies;
mod select;
pub mod store;
pub mod submodules;
pub mod tools;

pub use callers::{Caller, WORKFLOWS};
pub use changes::{Change, Part};
pub use commit::unpack;
pub use consumer::{Consumer, Minimums};
pub use edited::{Edit, Edits, write_files};
pub use git::Git;
pub use home::folder_in_repository;
