//! The commands that start a consumer and look after it.

pub mod binding;
pub mod doctor;
pub mod editor;
pub mod extract;
pub mod modules;
pub mod pin;
pub mod scaffold;
