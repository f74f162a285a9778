//! Plans and applies one stack, for every command and job.
//!
//! A caller makes a `Session`, and gives it a `Target`. `Session::plan`, `Session::apply` and `Session::scan` are the
//! ways to a report, and `Session::open` serves the commands that only work on state.
//!
//! A stack goes through the types in `stage`. What differs between kinds of stack is in `driver`.

mod apply;
mod credentials;
mod drift;
mod driver;
mod explain;
mod exports;
mod failure;
mod gates;
mod hooks;
mod inputs;
mod outputs;
mod ownership;
mod plan;
mod quota;
mod redaction;
mod session;
mod stage;
mod state;
mod target;
mod toolchain;
mod transfer;
mod trial;

pub use apply::ApplyOptions;
pub use credentials::missing_secrets;
pub use drift::{LastApplied, unscanned};
pub use explain::{Explainer, annotate, entry_label};
pub use exports::Exports;
pub use failure::Failure;
pub use gates::{GateSettings, Gates, differs, loosenings, today};
pub use outputs::{Declared, Outputs};
pub use ownership::{plan_importers, refuse_contested};
pub use plan::share_out;
pub use session::{Progress, Session};
pub use stage::{Opened, Planned, Prepared};
pub use state::{Foundation, LocationCache, Tenants, migrate};
pub use target::{Goal, Scope, Target};
pub use toolchain::Toolchain;
pub use trial::Trial;
pub use yiac_engine::{PlanMode, TrialKind};
pub use yiac_identity::Phase;
