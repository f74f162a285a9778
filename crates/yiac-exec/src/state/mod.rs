//! Reaches a stack's state, and guards the place where it is kept.

mod adoption;
mod backend;
mod describe;
mod foundation;
mod location_cache;
mod migrate;
mod relocation;
mod workspaces;

pub(crate) use adoption::doubt_adoption;
pub(crate) use backend::{Stored, connect, pull};
pub use foundation::{Foundation, Tenants};
pub use location_cache::LocationCache;
pub use migrate::migrate;
pub(crate) use relocation::check_relocation;
pub(crate) use workspaces::{check_default_workspace, check_planned_workspace};
