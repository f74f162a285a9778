//! The pipeline, through the `ci` steps and through the shipped workflow files.
#![allow(clippy::unwrap_used)]

mod act;
mod action;
mod adoption;
mod alone;
mod approval;
mod blueprints;
mod comment;
mod consumers;
mod drift;
mod events;
mod evidence;
mod existing;
mod fetching;
mod forged;
mod foundation;
mod freezes;
mod gates;
mod labels;
mod matrix;
mod modes;
mod ownership;
mod promises;
mod records;
mod refresh;
mod repo;
mod rounds;
mod rules;
mod run;
mod secrets;
mod together;
mod tracking;
mod transfers;
mod verbose;
mod waiver_approvers;
