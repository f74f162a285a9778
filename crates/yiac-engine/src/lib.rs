//! Runs OpenTofu or Terraform: the store of tools and providers, work folders, signals and locks.
//!
//! `Engine` runs one command, and `Workspace` plans and applies in a stack's folder. Nothing here prints. What the
//! engine wrote leaves as `EngineText`, `PlanJson` or `State`, none of which can be shown without redaction.

mod blocking;
mod borrowed;
mod checksums;
mod error;
mod fetched;
mod fetching;
mod files;
mod flavor;
mod front;
mod in_place;
mod install;
mod lock;
mod lock_file;
mod machine;
mod message;
mod modules;
mod output;
mod plan_file;
mod plan_json;
mod process;
mod providers;
mod reads;
mod release;
mod shared;
mod signals;
mod state;
mod stranded;
mod text;
mod touched;
mod version;
mod workspace;

pub use checksums::Checksums;
pub use error::Error;
pub use fetching::Fetching;
pub use files::{ROOT_FILE, private_dir, private_temp, write_whole};
pub use flavor::Flavor;
pub use in_place::InPlace;
pub use install::{on_path, stated_version};
pub use lock::Lock;
pub use machine::Machine;
pub use message::Message;
pub use modules::stored_module;
pub use output::{Event, Operation};
pub use plan_file::PlanFile;
pub use plan_json::PlanJson;
pub use process::{Engine, Environment, Fronting, Launcher};
pub use providers::{Hashes, Provider};
pub use reads::{Reads, resource_of};
pub use release::Tool;
pub use signals::{catch_interrupts, interrupted, is_interrupted};
pub use state::{Instance, State, StateOutput, StoredObject};
pub use stranded::Stranded;
pub use text::EngineText;
pub use touched::Touched;
pub use version::Version;
pub use workspace::{
    Addresses, FailedApply, FailedHook, ModuleFile, PlanMode, SavedPlan, StateLocking, TrialKind,
    Workspace,
};
pub use yiac_front::ObjectKey;

use error::At;
use files::{lock_folder, remove};
