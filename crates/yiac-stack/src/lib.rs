//! Turns a consumer's YAML into root modules. Starts no process and opens no connection.

mod address;
mod catalog;
mod checks;
mod entry;
mod existing;
mod file;
mod graph;
mod hcl;
mod provider;
mod root;

pub use address::module_type;
pub use address::reference::is_within;
pub use address::{entry_name, output_name};
pub use catalog::manual::{Input, Manual, Name};
pub use catalog::{Catalog, Fetch, Loaded};
pub use entry::lower::output_variable;
pub use entry::moves::Move;
pub use existing::ExistingStack;
pub use file::File;
pub use graph::imports::{DeclaredImport, Unimported};
pub use graph::location::Location;
pub use graph::order::waves;
pub use graph::{Difference, Parity, Stack, StackGraph, StackSource, is_release, shortfalls};
pub use provider::lock::Locked;
pub use provider::schema::{Schema, Schemas};
pub use root::{Code, Crossing, Facts, Holder, LineOwner, Login, Origin, Root, Secrecy, SecretUse};
