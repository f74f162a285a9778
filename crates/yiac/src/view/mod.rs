//! The printing that several commands share. A view that one command uses is in that command's file.

pub mod accepted;
mod brief;
pub mod evidence;
pub mod manual;
pub mod output;
pub mod page;
pub mod report;
mod warnings;

pub use brief::{message, stacks, written_files};
pub use warnings::warnings;
