//! Reads HCL without running it. Starts no process and opens no connection.
//!
//! [`ExistingStack::read`] is the entry point for a root module or a Terragrunt unit.
//!
//! Two modules here find the files that HCL needs, because two questions are asked:
//!
//! - `reads` finds what can change the plan of an existing stack. Such a stack runs in its own folder, so a path that
//!   cannot be worked out costs only an extra plan.
//! - `mentions` finds what must be copied with a module. A file that is left behind fails the apply, so it also takes
//!   paths from inside commands and heredocs, and what it cannot follow is refused.

mod cache;
mod evaluate;
mod existing;
mod file;
mod json;
pub mod mentions;
mod parsed;
mod reads;
mod repeated_keys;
mod syntax;
mod text;

pub use cache::Files;
pub use existing::{
    Dependency, Doubt, ExistingStack, GENERATED_FOLDER, Generated, Variable, Wanted, WithUnits,
};
pub use file::File;
pub use parsed::Parsed;
pub use syntax::{attribute, description, implied, is_word_char, key_name, parse_hcl};
