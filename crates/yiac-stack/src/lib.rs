//! Turns a consumer's YAML into root modules. Starts no process and opens no connection.
//!
//! [`StackGraph::compile`] is the entry point. Each module may use only those that are listed before it:
//!
//! | Module | Its job |
//! | --- | --- |
//! | `address` | what an entry is called, in YAML and in the engine |
//! | `catalog` | the modules that entries call |
//! | `entry` | turning a stack's YAML entries into blocks |
//! | `provider` | each provider's version, arguments, schema and account |
//! | `graph` | every stack, checked and linked to the others |
//! | `root` | what the engine is given for one stack, and its fingerprint |
//! | `checks` | the checks that only today's commit must pass |

mod address;
mod catalog;
mod checks;
mod entry;
mod graph;
mod provider;
mod root;

pub use address::reference::{is_within, split_stack};
pub use address::transit::Transit;
pub use address::{Class, Key, entry_name, module_type, output_name};
pub use catalog::manual::{Input, Manual, Name};
pub use catalog::{Catalog, Fetch, Loaded};
pub use checks::BY_FORGET_AND_IMPORT;
pub use entry::lower::output_variable;
pub use entry::moves::Move;
pub use graph::imports::{DeclaredImport, Unimported};
pub use graph::location::Location;
pub use graph::order::waves;
pub use graph::transfers::{Placement, Transfer};
pub use graph::written::{Wiring, WrittenEntry, entry_address};
pub use graph::{Breach, Difference, Parity, Stack, StackGraph, StackSource, shortfalls};
pub use provider::lock::Locked;
pub use provider::schema::{Schema, Schemas};
pub use root::{Code, Crossing, Facts, Holder, LineOwner, Login, Origin, Root, Secrecy, SecretUse};
pub use yiac_hcl::{ExistingStack, File, Files, WithUnits};
