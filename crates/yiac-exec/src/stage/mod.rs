//! The stages of a stack. Each type is made only from the one before it.
//!
//! `Opened` has read its state, `Prepared` has all that a plan needs, `Planned` has a report and perhaps a saved plan,
//! and `Applied` has run that plan.

mod applied;
mod opened;
mod planned;
mod prepared;
mod work_area;

pub(crate) use applied::Applied;
pub use opened::Opened;
pub use planned::Planned;
pub use prepared::Prepared;
pub(crate) use work_area::WorkArea;
