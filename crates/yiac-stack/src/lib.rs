//! Turns a consumer's YAML into root modules. Starts no process and opens no connection.

mod catalog;
mod checks;
mod entry;
mod estate;
mod existing;
mod provider;
mod root;

pub use catalog::guard::module_type;
pub use catalog::manual::{Input, Manual, Name};
pub use catalog::module::File;
pub use catalog::{Catalog, Fetch, Loaded};
pub use entry::address::{entry_name, output_name};
pub use entry::lower::output_variable;
pub use entry::moves::Move;
pub use entry::reference::is_within;
pub use estate::graph::waves;
pub use estate::imports::{DeclaredImport, Unimported};
pub use estate::location::Location;
pub use estate::{Difference, Estate, Parity, Unit, is_release, shortfalls};
pub use existing::Code;
pub use provider::lock::Locked;
pub use provider::schema::{Schema, Schemas};
pub use root::{Crossing, Facts, Holder, Origin, Root, Secrecy, Site};
